// HBase's own Java client, doing what rowscope does:
//   export TABLE        the table as CSV, read on four threads and written in key order
//   month TABLE PREFIX  the rows whose keys begin with PREFIX
//   gets TABLE FILE     the cells of the keys in FILE as CSV, got in batches on four threads

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

public class JavaClient {
  static final int BATCH = 1000;
  static final byte[] FAMILY = Bytes.toBytes("f");
  static final byte[][] COLUMNS = Bytes.toByteArrays(new String[] {"peer", "dur", "flag"});

  static byte[] lines(Connection connection, TableName table, Scan scan) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ResultScanner rows = connection.getTable(table).getScanner(scan.setCacheBlocks(false))) {
      for (Result row : rows) {
        out.write(row.getRow());
        for (byte[] column : COLUMNS) {
          out.write(',');
          out.write(row.getValue(FAMILY, column));
        }
        out.write('\n');
      }
    }
    return out.toByteArray();
  }

  static void export(Connection connection, TableName table, OutputStream out) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Queue<Future<byte[]>> parts = new ArrayDeque<>();
    for (HRegionLocation at : connection.getRegionLocator(table).getAllRegionLocations()) {
      Scan scan = new Scan().withStartRow(at.getRegion().getStartKey());
      scan.withStopRow(at.getRegion().getEndKey());
      parts.add(threads.submit(() -> lines(connection, table, scan)));
    }
    while (!parts.isEmpty()) {
      out.write(parts.remove().get());
    }
  }

  static byte[] cells(Connection connection, TableName table, List<String> keys)
      throws IOException {
    List<Get> gets = new ArrayList<>();
    for (String key : keys) {
      gets.add(new Get(Bytes.toBytes(key)).readAllVersions().setCacheBlocks(false));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Result row : connection.getTable(table).get(gets)) {
      for (Cell cell : row.rawCells()) {
        out.write(cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
        out.write(':');
        out.write(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
        out.write(',');
        out.write(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
        out.write(Bytes.toBytes("," + cell.getTimestamp() + "," + cell.getSerializedSize() + ","));
        out.write(row.getRow());
        out.write('\n');
      }
    }
    return out.toByteArray();
  }

  static void gets(Connection connection, TableName table, List<String> keys, OutputStream out)
      throws Exception {
    // One scan of hbase:meta, in place of one for each region.
    connection.getRegionLocator(table).getAllRegionLocations();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Queue<Future<byte[]>> parts = new ArrayDeque<>();
    for (int first = 0; first < keys.size(); first += BATCH) {
      List<String> batch = keys.subList(first, Math.min(first + BATCH, keys.size()));
      parts.add(threads.submit(() -> cells(connection, table, batch)));
    }
    while (!parts.isEmpty()) {
      out.write(parts.remove().get());
    }
  }

  public static void main(String[] words) throws Exception {
    Connection connection = ConnectionFactory.createConnection();
    TableName table = TableName.valueOf(words[1]);
    OutputStream out = new BufferedOutputStream(System.out, 1 << 16);
    if (words[0].equals("export")) {
      export(connection, table, out);
    } else if (words[0].equals("gets")) {
      gets(connection, table, Files.readAllLines(Paths.get(words[2])), out);
    } else {
      Scan scan = new Scan().setStartStopRowForPrefixScan(Bytes.toBytes(words[2]));
      out.write(lines(connection, table, scan));
    }
    out.flush();
    System.exit(0);
  }
}
