/** The commands that run and control the service: serve, pause and resume. */
@NullMarked
package dev.calve.cli.service;

import org.jspecify.annotations.NullMarked;
