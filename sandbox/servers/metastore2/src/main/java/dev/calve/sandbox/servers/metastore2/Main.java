package dev.calve.sandbox.servers.metastore2;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import javax.jdo.PersistenceManager;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.ObjectStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves on loopback, which the stock main class cannot. Takes the port. */
public final class Main {
  /** Between them they refer to every table that the catalog calls use. */
  private static final List<String> MODELS =
      List.of(
          "MPartition",
          "MTableColumnStatistics",
          "MPartitionColumnStatistics",
          "MTablePrivilege",
          "MTableColumnPrivilege",
          "MPartitionPrivilege",
          "MPartitionColumnPrivilege",
          "MDBPrivilege",
          "MConstraint",
          "MIndex",
          "MFunction",
          "MNotificationLog",
          "MNotificationNextId");

  private Main() {}

  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf();
    if (Boolean.getBoolean("sandbox.fresh")) {
      TxnDbUtil.prepDb(conf);
      createTables(conf);
    }
    IHMSHandler handler =
        RetryingHMSHandler.getProxy(
            conf, new HiveMetaStore.HMSHandler("metastore", conf, false), false);
    if (!conf.get("hive.metastore.transactional.event.listeners", "").isEmpty()) {
      new Thread(new NotificationExport(handler), "notifications").start();
    }
    TServerSocket socket =
        new TServerSocket(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])));
    new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .processor(new TSetIpAddressProcessor<>(oneAlterAtATime(handler))))
        .serve();
  }

  /** This version's notification listener shares one decoder between threads. */
  private static IHMSHandler oneAlterAtATime(IHMSHandler handler) {
    InvocationHandler inner = Proxy.getInvocationHandler(handler);
    InvocationHandler serial =
        (proxy, method, arguments) -> {
          if (!method.getName().startsWith("alter_") && !method.getName().startsWith("fire_")) {
            return inner.invoke(handler, method, arguments);
          }
          synchronized (inner) {
            return inner.invoke(handler, method, arguments);
          }
        };
    return (IHMSHandler)
        Proxy.newProxyInstance(
            Main.class.getClassLoader(), new Class<?>[] {IHMSHandler.class}, serial);
  }

  /** DataNucleus would make each table on first use, which deadlocks Derby under two clients. */
  private static void createTables(HiveConf conf) throws ClassNotFoundException {
    ObjectStore store = new ObjectStore();
    store.setConf(conf);
    PersistenceManager manager = store.getPersistenceManager();
    for (String model : MODELS) {
      manager.newQuery(Class.forName("org.apache.hadoop.hive.metastore.model." + model)).execute();
    }
    store.shutdown();
  }
}
