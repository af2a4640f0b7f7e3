// A coprocessor that holds a put to a row named like "late-20" for that many seconds, after the
// server has given it its timestamp and before any scan can see it.

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;

public class SlowCommit implements RegionCoprocessor, RegionObserver {
  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    String key = new String(batch.getOperation(0).getRow());
    try {
      if (key.startsWith("late-")) {
        Thread.sleep(1000 * Long.parseLong(key.substring("late-".length())));
      }
    } catch (InterruptedException stopped) {
      throw new InterruptedIOException();
    }
  }
}
