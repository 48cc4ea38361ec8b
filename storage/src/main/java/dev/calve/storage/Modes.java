package dev.calve.storage;

/** What a new file or folder takes from the mode of the folder that it is modelled on. */
final class Modes {
  private static final int STICKY = 01000;
  private static final int OWNER_ALL = 0700;

  private Modes() {}

  /** A folder such as {@code /tmp} says nothing about who should have what is put there. */
  static boolean inheritable(int parent) {
    return (parent & STICKY) == 0;
  }

  /** The source may be read-only, but calve must be able to write its own folder. */
  static int folder(int model) {
    return (model & 07777) | OWNER_ALL;
  }

  /** Iceberg never changes a file, so only reading is passed on. */
  static int file(int parent) {
    return (parent & 0044) | 0600;
  }
}
