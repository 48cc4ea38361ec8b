package dev.calve.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclEntryScope;
import org.apache.hadoop.fs.permission.AclUtil;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;

/** Creates HDFS files and folders for the same people as their model, whatever the umask. */
record HadoopPermissions(FileSystem system) {
  /** Who may do what in a folder. {@code acl} is empty where the mode says it all. */
  private record Model(FileStatus status, List<AclEntry> acl) {
    static Optional<Model> of(FileSystem system, Path folder) throws IOException {
      try {
        FileStatus status = system.getFileStatus(folder);
        List<AclEntry> acl =
            status.hasAcl()
                ? AclUtil.getAclFromPermAndEntries(
                    status.getPermission(), system.getAclStatus(folder).getEntries())
                : List.of();
        return Optional.of(new Model(status, acl));
      } catch (FileNotFoundException none) {
        return Optional.empty();
      }
    }

    int mode() {
      return status.getPermission().toShort();
    }
  }

  /** Where the model is no folder, each new folder follows its parent. */
  void createFolderLike(Path folder, FileSystem modelSystem, Path modelFolder) throws IOException {
    Optional<Model> model =
        Model.of(modelSystem, modelFolder).filter(m -> m.status().isDirectory());
    if (model.isPresent()) {
      createFolder(folder, model.get());
    } else {
      inherit(folder);
    }
  }

  OutputStream createFile(Path file) throws IOException {
    Model parent = inherit(file.getParent());
    OutputStream out = system.create(file, true);
    if (Modes.inheritable(parent.mode())) {
      List<AclEntry> readers =
          parent.acl().stream()
              .filter(entry -> entry.getScope() == AclEntryScope.ACCESS)
              .map(HadoopPermissions::readOnly)
              .toList();
      apply(file, parent, readers, Modes.file(parent.mode()));
    }
    return out;
  }

  private static AclEntry readOnly(AclEntry entry) {
    return new AclEntry.Builder()
        .setScope(entry.getScope())
        .setType(entry.getType())
        .setName(entry.getName())
        .setPermission(entry.getPermission().and(FsAction.READ))
        .build();
  }

  private void createFolder(Path folder, Model model) throws IOException {
    if (!system.exists(folder)) {
      createFolder(folder.getParent(), model);
      system.mkdirs(folder);
      apply(folder, model, model.acl(), Modes.folder(model.mode()));
    }
  }

  void createFolder(Path folder) throws IOException {
    inherit(folder);
  }

  private Model inherit(Path folder) throws IOException {
    Optional<Model> existing = Model.of(system, folder);
    if (existing.isPresent()) {
      return existing.get();
    }
    Model parent = inherit(folder.getParent());
    system.mkdirs(folder);
    if (Modes.inheritable(parent.mode())) {
      apply(folder, parent, parent.acl(), Modes.folder(parent.mode()));
    }
    return Model.of(system, folder).orElse(parent);
  }

  private void apply(Path created, Model model, List<AclEntry> acl, int mode) throws IOException {
    int granted = mode;
    try {
      system.setOwner(created, null, model.status().getGroup());
    } catch (AccessControlException notAMember) {
      // What was meant for the model's group must not go to another.
      if (!system.getFileStatus(created).getGroup().equals(model.status().getGroup())
          && acl.isEmpty()) {
        granted = (mode & ~0070) | (mode & 0007) << 3;
      }
    }
    if (!acl.isEmpty()) {
      system.setAcl(created, acl);
    }
    system.setPermission(created, new FsPermission((short) (granted & 01777)));
  }
}
