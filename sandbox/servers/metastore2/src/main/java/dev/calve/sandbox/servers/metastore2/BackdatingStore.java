package dev.calve.sandbox.servers.metastore2;

import org.apache.hadoop.hive.metastore.ObjectStore;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Lets a test load a saved entry with its own creation time, given as the parameter {@code
 * sandbox.createTime}. No call of the metastore can set that time.
 */
public final class BackdatingStore extends ObjectStore {
  @Override
  public void createTable(Table table) throws InvalidObjectException, MetaException {
    String created = table.getParameters().remove("sandbox.createTime");
    if (created != null) {
      table.setCreateTime(Integer.parseInt(created));
    }
    super.createTable(table);
  }
}
