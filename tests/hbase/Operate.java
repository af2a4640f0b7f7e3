// Reads one operation a line, and answers when HBase has finished it. `hbase shell` would take many
// seconds to start for each. It needs no master between operations.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;

public class Operate {
  // Each table with a quota also gets this one, which shows when a server knows of both.
  static final int MOST_READS = 1000;
  static Connection connection;

  static List<HRegionLocation> regions(TableName table) throws Exception {
    return connection.getRegionLocator(table).getAllRegionLocations();
  }

  // To the server with this port, or with 0 to any other server.
  static void move(Admin admin, TableName table, int port) throws Exception {
    for (HRegionLocation region : regions(table)) {
      for (ServerName server : admin.getRegionServers()) {
        if (!server.equals(region.getServerName()) && (port == 0 || server.getPort() == port)) {
          admin.move(region.getRegion().getEncodedNameAsBytes(), server);
          break;
        }
      }
    }
  }

  static byte[] regionAt(TableName table, String key) throws Exception {
    HRegionLocation at = connection.getRegionLocator(table).getRegionLocation(key.getBytes(), true);
    return at.getRegion().getRegionName();
  }

  // Rights and quotas reach each server a little later. So this sends it more than MOST_READS
  // gets, until they are refused, or until they pass.
  static void awaitGets(TableName table, User user, boolean pass) throws Exception {
    Configuration once = new Configuration(connection.getConfiguration());
    once.setInt("hbase.client.retries.number", 0);
    Map<ServerName, byte[]> keys = new HashMap<>();
    for (HRegionLocation at : regions(table)) {
      keys.put(at.getServerName(), Bytes.add(at.getRegion().getStartKey(), new byte[1]));
    }
    try (Connection own = ConnectionFactory.createConnection(once, user)) {
      for (byte[] key : keys.values()) {
        while (getsPass(own.getTable(table), key) != pass) {
          Thread.sleep(100);
        }
      }
    }
  }

  static boolean getsPass(Table table, byte[] key) {
    try {
      // One call over the limit would pass, and use up the quota for a long time.
      for (int sent = 0; sent < 3 * MOST_READS; sent += 100) {
        table.get(Collections.nCopies(100, new Get(key)));
      }
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  static void run(Admin admin, String[] words) throws Exception {
    TableName table = TableName.valueOf(words[1]);
    switch (words[0]) {
      case "flush" -> admin.flush(table);
      case "move" -> move(admin, table, words.length > 2 ? Integer.parseInt(words[2]) : 0);
      case "split" ->
          admin.splitRegionAsync(regionAt(table, words[2]), Bytes.toBytes(words[2])).get();
      case "unassign" -> admin.unassign(regionAt(table, words[2]));
      case "assign" -> {
        for (var region : admin.getRegions(table)) {
          if (region.containsRow(Bytes.toBytes(words[2]))) {
            admin.assign(region.getRegionName());
          }
        }
      }
      // The family f keeps values of over 100 bytes in files of their own, and g does not.
      case "create-mob" -> {
        var mob = ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("f")).setMaxVersions(3);
        admin.createTable(
            TableDescriptorBuilder.newBuilder(table)
                .setColumnFamily(mob.setMobEnabled(true).setMobThreshold(100).build())
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("g"))
                .build());
      }
      // grant TABLE USER RW
      case "grant" -> {
        var rights = Permission.newBuilder(table).withActionCodes(Bytes.toBytes(words[3]));
        admin.grant(new UserPermission(words[2], rights.build()), false);
        awaitGets(table, User.create(UserGroupInformation.createRemoteUser(words[2])), true);
      }
      // throttle TABLE READ_SIZE 512000, which is for each second
      case "throttle" -> {
        ThrottleType type = ThrottleType.valueOf(words[2]);
        long limit = Long.parseLong(words[3]);
        admin.setQuota(QuotaSettingsFactory.throttleTable(table, type, limit, TimeUnit.SECONDS));
        admin.setQuota(
            QuotaSettingsFactory.throttleTable(
                table, ThrottleType.READ_NUMBER, MOST_READS, TimeUnit.SECONDS));
        awaitGets(table, User.getCurrent(), false);
      }
      case "unthrottle" -> {
        admin.setQuota(QuotaSettingsFactory.unthrottleTable(table));
        awaitGets(table, User.getCurrent(), true);
      }
      // mark TABLE 800000 writes so many delete markers, in rows whose keys begin with "d"
      case "mark" -> {
        try (BufferedMutator rows = connection.getBufferedMutator(table)) {
          for (int i = 0; i < Integer.parseInt(words[2]); i++) {
            rows.mutate(new Delete(Bytes.toBytes("d" + i)).setDurability(Durability.SKIP_WAL));
          }
        }
      }
      case "merge" -> {
        byte[][] names =
            regions(table).stream().map(r -> r.getRegion().getRegionName()).toArray(byte[][]::new);
        admin.mergeRegionsAsync(names, false).get();
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  public static void main(String[] arguments) throws Exception {
    connection = ConnectionFactory.createConnection();
    Admin admin = connection.getAdmin();
    admin.balancerSwitch(false, true);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; System.out.println("done")) {
      run(admin, line.split(" "));
    }
    System.exit(0);
  }
}
