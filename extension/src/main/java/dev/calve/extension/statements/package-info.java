/** What each of Hive's statements does to a converted table. */
@NullMarked
package dev.calve.extension.statements;

import org.jspecify.annotations.NullMarked;
