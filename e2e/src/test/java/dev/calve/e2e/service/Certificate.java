package dev.calve.e2e.service;

import dev.calve.e2e.harness.Calve;
import dev.calve.e2e.harness.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** A self-signed certificate for 127.0.0.1, in PEM files. */
record Certificate(Path certificate, Path withKey) {
  static Certificate make() throws IOException {
    Path folder = Lake.folder("tls");
    Path certificate = folder.resolve("certificate.pem");
    Path key = folder.resolve("key.pem");
    new Calve(Path.of("openssl"), Map.of())
        .run(
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            "/CN=127.0.0.1",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            key.toString(),
            "-out",
            certificate.toString())
        .expect(0);
    return new Certificate(
        certificate,
        Files.writeString(key, Files.readString(certificate), StandardOpenOption.APPEND));
  }
}
