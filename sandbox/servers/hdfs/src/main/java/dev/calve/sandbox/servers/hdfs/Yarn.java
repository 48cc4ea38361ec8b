package dev.calve.sandbox.servers.hdfs;

import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * YARN with one node, and HDFS without Kerberos. Takes HDFS's port, and leaves {@code
 * conf/yarn-site.xml}.
 */
public final class Yarn {
  private Yarn() {}

  public static void main(String[] args) throws Exception {
    // HDFS's threads would keep a failed start alive.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              Runtime.getRuntime().halt(1);
            });
    Configuration conf = new YarnConfiguration();
    new MiniDFSCluster.Builder(conf, new File("data").getAbsoluteFile())
        .nameNodePort(Integer.parseInt(args[0]))
        .build()
        .waitActive();
    conf.setBoolean(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false);
    conf.setBoolean(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false);
    conf.setInt(YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB, 256);
    conf.setFloat("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
    conf.set("yarn.scheduler.capacity.root.queues", "default");
    conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
    MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
    yarn.init(conf);
    yarn.start();
    Configuration site = new Configuration(false);
    for (String key :
        List.of(
            "fs.defaultFS",
            YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.RM_SCHEDULER_ADDRESS,
            YarnConfiguration.RM_WEBAPP_ADDRESS)) {
      site.set(key, yarn.getConfig().get(key));
    }
    for (String file : List.of("core-site.xml", "yarn-site.xml")) {
      try (OutputStream out =
          Files.newOutputStream(Files.createDirectories(Path.of("conf")).resolve(file))) {
        site.writeXml(out);
      }
    }
    System.out.println("YARN is ready");
    new CountDownLatch(1).await();
  }
}
