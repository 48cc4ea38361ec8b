package dev.calve.core.api;

/** An error, as {@code application/problem+json}. */
public record Problem(String type, String title, int status, String detail) {
  public static final String MEDIA_TYPE = "application/problem+json";
}
