package dev.calve.core.status;

/** How far a step has come. A total of 0 means that it is not known yet. */
public record Progress(String step, long done, long total) {}
