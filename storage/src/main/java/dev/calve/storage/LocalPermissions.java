package dev.calve.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** Creates local files and folders for the same people as their model, whatever the umask. */
final class LocalPermissions {
  private static final String MODE = "unix:mode";
  private static final String GROUP = "unix:gid";

  private LocalPermissions() {}

  /** Where the model is no folder, each new folder follows its parent. */
  static void createFolderLike(Path folder, Path model) throws IOException {
    if (!Files.isDirectory(model)) {
      createFolder(folder);
    } else if (!Files.isDirectory(folder)) {
      createFolderLike(requireNonNull(folder.getParent()), model);
      copyFolder(model, folder);
    }
  }

  static void createFile(Path file) throws IOException {
    Path parent = requireNonNull(file.getParent());
    createFolder(parent);
    Files.deleteIfExists(file);
    Files.createFile(file);
    if (inheritable(parent)) {
      apply(parent, file, Modes.file(mode(parent)));
    }
  }

  static void createFolder(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    Path parent = requireNonNull(folder.getParent());
    createFolder(parent);
    if (inheritable(parent)) {
      copyFolder(parent, folder);
    } else {
      Files.createDirectories(folder);
    }
  }

  private static void copyFolder(Path model, Path folder) throws IOException {
    try {
      // This makes an empty folder with the extended attributes, in which Linux keeps the ACLs.
      Files.copy(model, folder, StandardCopyOption.COPY_ATTRIBUTES);
    } catch (FileAlreadyExistsException e) {
      if (Files.isDirectory(folder)) {
        return;
      }
      throw new IOException(folder + " is a file, not a folder.");
    }
    Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
    if (unix(model)) {
      apply(model, folder, Modes.folder(mode(model)));
    }
  }

  private static void apply(Path model, Path created, int mode) throws IOException {
    Object group = Files.getAttribute(model, GROUP);
    int granted = mode;
    try {
      if (!group.equals(Files.getAttribute(created, GROUP))) {
        Files.setAttribute(created, GROUP, group);
      }
    } catch (FileSystemException notAMember) {
      // What was meant for the model's group must not go to ours.
      granted = (mode & ~0070) | (mode & 0007) << 3;
    }
    try {
      Files.setAttribute(created, MODE, granted);
    } catch (FileSystemException ignored) {
      // Some network mounts have one fixed mode.
    }
  }

  private static boolean inheritable(Path parent) throws IOException {
    return unix(parent) && Modes.inheritable(mode(parent));
  }

  private static boolean unix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static int mode(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, MODE);
  }
}
