package dev.calve.sandbox.servers.hdfs;

import java.io.File;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;

/** Takes the name node's port and the principals. Leaves {@code keytab} and {@code krb5.conf}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    Properties realm = MiniKdc.createConf();
    realm.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    File folder = new File("").getAbsoluteFile();
    MiniKdc kdc = new MiniKdc(realm, folder);
    kdc.start();
    kdc.createPrincipal(new File(folder, "keytab"), Arrays.copyOfRange(args, 1, args.length));
    Files.copy(kdc.getKrb5conf().toPath(), new File(folder, "krb5.conf").toPath());

    Configuration conf = new HdfsConfiguration();
    new MiniDFSCluster.Builder(conf, new File(folder, "data"))
        .nameNodePort(Integer.parseInt(args[0]))
        .build()
        .waitActive();
    System.out.println("HDFS is ready");
    new CountDownLatch(1).await();
  }
}
