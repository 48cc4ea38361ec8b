package dev.calve.jobs.rewrite;

import dev.calve.jobs.schema.Target;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.types.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Notes, as rows are copied, which columns hold any value and which hold garbled text. */
final class ValueTally {
  private final Target row;
  private final BitSet valued = new BitSet();
  private final Set<String> garbled = new TreeSet<>();
  private final Set<String> notUtf8 = new TreeSet<>();

  ValueTally(Target row) {
    this.row = row;
  }

  void add(InternalRow values) {
    add(row, values);
  }

  private void add(Target struct, InternalRow values) {
    List<Target> columns = struct.children();
    for (int i = 0; i < columns.size(); i++) {
      if (!values.isNullAt(i)) {
        Target column = columns.get(i);
        valued.set(column.id());
        if (column.type().isStructType()) {
          add(column, values.getStruct(i, column.children().size()));
        } else if (column.type().typeId() == Type.TypeID.STRING) {
          add(column, values.getUTF8String(i));
        }
      }
    }
  }

  private void add(Target column, UTF8String text) {
    int ascii = 0;
    while (ascii < text.numBytes()
        && Platform.getByte(text.getBaseObject(), text.getBaseOffset() + ascii) >= 0) {
      ascii++;
    }
    if (ascii < text.numBytes() && text.toString().indexOf('\uFFFD') >= 0) {
      garbled.add(column.path());
      if (!UTF8String.fromString(text.toString()).equals(text)) {
        notUtf8.add(column.path());
      }
    }
  }

  /** By field id. */
  BitSet valued() {
    return valued;
  }

  Set<String> garbled() {
    return garbled;
  }

  Set<String> notUtf8() {
    return notUtf8;
  }
}
