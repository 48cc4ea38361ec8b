/** What an operator configures: the settings and the policy file. */
@NullMarked
package dev.calve.service.config;

import org.jspecify.annotations.NullMarked;
