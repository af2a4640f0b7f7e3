// Reads one operation a line, and answers when HBase has finished it. `hbase shell` would take many
// seconds to start for each. It needs no master between operations.

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.util.Bytes;

public class Operate {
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
      }
      // throttle TABLE READ_SIZE 512000, which is for each second
      case "throttle" ->
          admin.setQuota(
              QuotaSettingsFactory.throttleTable(
                  table, ThrottleType.valueOf(words[2]), Long.parseLong(words[3]), TimeUnit.SECONDS));
      case "unthrottle" -> admin.setQuota(QuotaSettingsFactory.unthrottleTable(table));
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
