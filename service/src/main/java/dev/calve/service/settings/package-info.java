/** What an operator configures: the settings, and the policy file. */
@NullMarked
package dev.calve.service.settings;

import org.jspecify.annotations.NullMarked;
