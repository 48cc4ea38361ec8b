package dev.calve.catalog.metastore;

import dev.calve.core.table.TableName;
import dev.calve.core.table.WriteIds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsInfoResponse;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.thrift.TApplicationException;

/** The transactions of a metastore, from Hive 3 on. */
record Transactions(MetastoreClient metastore) {

  /** Empty on Hive 2, which has no write ids. */
  Optional<WriteIds> writeIds(TableName name) {
    return metastore.repeatable(
        "read the write ids of " + name,
        client -> {
          GetOpenTxnsInfoResponse transactions = client.get_open_txns_info();
          GetValidWriteIdsRequest request = new GetValidWriteIdsRequest(List.of(name.toString()));
          request.setValidTxnList(validTransactions(transactions));
          try {
            return Optional.of(
                writeIds(
                    client.get_valid_write_ids(request).getTblValidWriteIds().get(0),
                    transactions));
          } catch (TApplicationException e) {
            if (e.getType() == TApplicationException.UNKNOWN_METHOD) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** As Hive's {@code ValidReadTxnList} writes itself. */
  private static String validTransactions(GetOpenTxnsInfoResponse transactions) {
    List<Long> open = ids(transactions, state -> state != TxnState.ABORTED);
    Function<List<Long>, String> listed =
        ids -> ids.stream().map(String::valueOf).collect(Collectors.joining(","));
    return String.join(
        ":",
        Long.toString(transactions.getTxn_high_water_mark()),
        Long.toString(open.isEmpty() ? Long.MAX_VALUE : open.get(0)),
        listed.apply(open),
        listed.apply(ids(transactions, state -> state == TxnState.ABORTED)));
  }

  private static List<Long> ids(GetOpenTxnsInfoResponse transactions, Predicate<TxnState> wanted) {
    return transactions.getOpen_txns().stream()
        .filter(one -> wanted.test(one.getState()))
        .map(TxnInfo::getId)
        .sorted()
        .toList();
  }

  private static WriteIds writeIds(TableValidWriteIds table, GetOpenTxnsInfoResponse transactions) {
    BitSet abortedPlaces = BitSet.valueOf(table.getAbortedBits());
    List<Long> open = new ArrayList<>();
    List<Long> aborted = new ArrayList<>();
    for (int place = 0; place < table.getInvalidWriteIdsSize(); place++) {
      (abortedPlaces.get(place) ? aborted : open).add(table.getInvalidWriteIds().get(place));
    }
    return new WriteIds(
        table.getWriteIdHighWaterMark(),
        WriteIds.Ranges.of(open),
        WriteIds.Ranges.of(aborted),
        transactions.getTxn_high_water_mark(),
        WriteIds.Ranges.of(ids(transactions, state -> true)));
  }

  long commitWrite(TableName name) {
    return metastore.send(
        "take a write id for " + name,
        client -> {
          List<Long> transaction =
              client
                  .open_txns(new OpenTxnRequest(1, metastore.settings().user(), TableLock.host()))
                  .getTxn_ids();
          AllocateTableWriteIdsRequest request =
              new AllocateTableWriteIdsRequest(name.database(), name.table());
          request.setTxnIds(transaction);
          long writeId =
              client.allocate_table_write_ids(request).getTxnToWriteIds().get(0).getWriteId();
          client.commit_txn(new CommitTxnRequest(transaction.get(0)));
          return writeId;
        });
  }
}
