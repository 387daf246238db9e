import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;

/** Adds up the intervals of each tag in a log, and prints what the reference reader makes of them. */
public class ReadLog {
    public static void main(String[] args) throws Exception {
        Map<String, Histogram> totals = new TreeMap<>();
        Map<String, Integer> intervals = new TreeMap<>();
        HistogramLogReader reader = new HistogramLogReader(args[0]);
        for (Histogram h; (h = (Histogram) reader.nextIntervalHistogram()) != null; ) {
            Histogram total = totals.putIfAbsent(h.getTag(), h);
            if (total != null) {
                total.add(h);
            }
            intervals.merge(h.getTag(), 1, Integer::sum);
        }
        totals.forEach((tag, h) -> {
            System.out.print(tag + " " + intervals.get(tag) + " " + h.getStartTimeStamp() + " " + h.getEndTimeStamp() + " " + h.getTotalCount());
            for (double percent : new double[] {50, 90, 99, 99.9, 100}) {
                System.out.print(" " + h.getValueAtPercentile(percent));
            }
            System.out.println();
        });
    }
}
