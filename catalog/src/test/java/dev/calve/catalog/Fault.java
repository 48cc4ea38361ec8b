package dev.calve.catalog;

/** What befalls the next updates of a table's entry. */
public enum Fault {
  /** The update is made, and the connection breaks before the reply. */
  REPLY_LOST,
  /** The connection breaks before the catalog has the update. */
  REQUEST_LOST
}
