/** The service: how it starts, and how its parts are joined. */
@NullMarked
package dev.calve.service;

import org.jspecify.annotations.NullMarked;
