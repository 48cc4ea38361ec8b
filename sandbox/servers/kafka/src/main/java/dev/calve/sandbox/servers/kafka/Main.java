package dev.calve.sandbox.servers.kafka;

import kafka.Kafka;
import kafka.tools.StorageTool;

/** Formats the log folder and starts the broker in one JVM. Takes the settings file. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    String[] format = {
      "format", "--ignore-formatted", "-t", "Y2FsdmUtc2FuZGJveC0wMQ", "-c", args[0]
    };
    int status = StorageTool.execute(format, System.out);
    if (status != 0) {
      System.exit(status);
    }
    Kafka.main(args);
  }
}
