package dev.calve.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Local permissions as other users meet them. */
@Tag("external")
class SecondUserTest {
  @TempDir Path root;

  private boolean succeeds(String script) throws Exception {
    return new ProcessBuilder("sh", "-c", script)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .start()
            .waitFor()
        == 0;
  }

  private boolean may(int user, int group, String command) throws Exception {
    return succeeds(
        "setpriv --reuid %d --regid %d --clear-groups %s".formatted(user, group, command));
  }

  @Test
  void theSourcesReadersAndWritersGetTheNewFolderAndNobodyElse() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "Only root can act as other users");
    assertThat(succeeds("chmod 755 . && mkdir -m 770 source && chgrp 61000 source")).isTrue();
    assumeTrue(
        succeeds("setfacl -m u:61002:rx -m d:u:61002:rx source"), "This file system has no ACLs");
    Storage storage = Storages.open(Map.of(), Map.of());

    storage.createFolderLike(root + "/source-calve/t", root + "/source");
    storage.write(root + "/source-calve/t/metadata/file", new byte[] {1});

    String read = "cat source-calve/t/metadata/file";
    String write = "touch source-calve/t/metadata/new";
    assertThat(may(61001, 61000, read)).as("a member reads").isTrue();
    assertThat(may(61002, 61002, read)).as("a named user reads").isTrue();
    assertThat(may(61002, 61002, write)).as("a named reader writes").isFalse();
    assertThat(may(61003, 61003, read)).as("a stranger reads").isFalse();
    assertThat(may(61001, 61000, write)).as("a member writes").isTrue();
  }
}
