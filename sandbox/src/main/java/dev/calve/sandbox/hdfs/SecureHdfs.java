package dev.calve.sandbox.hdfs;

import dev.calve.sandbox.metastore.HiveSite;
import dev.calve.sandbox.process.Checkout;
import dev.calve.sandbox.process.Child;
import dev.calve.sandbox.process.Folders;
import dev.calve.sandbox.process.Jvm;
import dev.calve.sandbox.process.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * {@code MiniKdc} and {@code MiniDFSCluster} in one process. One keytab holds every principal: the
 * superuser {@code hdfs/localhost}, {@code hive/localhost}, {@code calve} and {@code colleague} in
 * group {@code etl}, and {@code analyst} and {@code stranger} in none.
 */
public final class SecureHdfs implements AutoCloseable {
  public static final String REALM = "EXAMPLE.COM";

  private final Path folder;
  private final int port = Ports.free();
  private final Child child;

  /** Starts it, and waits until it answers. */
  public SecureHdfs(Path folder) {
    this.folder = Folders.create(folder);
    Map<String, String> site = new TreeMap<>();
    site.put("fs.defaultFS", uri());
    site.put("hadoop.security.authentication", "kerberos");
    site.put("hadoop.proxyuser.hive.hosts", "*");
    site.put("hadoop.proxyuser.hive.users", "*");
    site.put(
        "hadoop.user.group.static.mapping.overrides",
        "hdfs=supergroup;hive=supergroup;calve=etl;colleague=etl;analyst=;stranger=");
    Folders.write(conf().resolve("core-site.xml"), HiveSite.xml(site));
    site.clear();
    for (String node : List.of("namenode", "datanode")) {
      site.put("dfs." + node + ".kerberos.principal", "hdfs/localhost@" + REALM);
      site.put("dfs." + node + ".keytab.file", keytab().toString());
    }
    site.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + REALM);
    site.put("dfs.block.access.token.enable", "true");
    site.put("dfs.namenode.acls.enabled", "true");
    site.put("dfs.replication", "1");
    site.put("ignore.secure.ports.for.testing", "true");
    Folders.write(conf().resolve("hdfs-site.xml"), HiveSite.xml(site));

    List<Path> classPath = new ArrayList<>(List.of(conf()));
    classPath.addAll(Checkout.serverClassPath("hdfs"));
    ProcessBuilder program =
        Jvm.program(
            this.folder,
            classPath,
            List.of("-Xmx1g", "--add-opens=java.base/java.lang=ALL-UNNAMED"),
            "dev.calve.sandbox.servers.hdfs.Main",
            "" + port,
            "hdfs/localhost",
            "HTTP/localhost",
            "hive/localhost",
            "calve",
            "colleague",
            "analyst",
            "stranger");
    child = Child.start("HDFS", program, this.folder.resolve("hdfs.log"));
    child.await("being ready", () -> child.logged().contains("HDFS is ready"));
  }

  public String uri() {
    return "hdfs://localhost:" + port;
  }

  /** A {@code HADOOP_CONF_DIR}. */
  public Path conf() {
    return folder.resolve("conf");
  }

  public Path keytab() {
    return folder.resolve("keytab");
  }

  public Path krb5() {
    return folder.resolve("krb5.conf");
  }

  @Override
  public void close() {
    child.close();
  }
}
