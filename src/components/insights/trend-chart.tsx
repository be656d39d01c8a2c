import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { formatMeasure, type Measure, type Summary } from "./measures";

const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted-foreground)", fontSize: 12 } };
const INK = "color-mix(in srgb, var(--primary) 78%, var(--card))";

function formatDay(day: string): string {
  return new Date(day).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
}

const ROUND_SECONDS = [2, 10, 30, 60, 120, 240, 600, 1200, 1800, 3600];

/** Where the chart's own choice would be odd: shares end at 100%, and times at a round one. */
function axisTop({ key }: Measure, days: Summary["days"]): number | undefined {
  if (key === "firstTryRate") return 1;
  if (key !== "medianStoryMs") return undefined;
  const seconds = Math.max(...days.map((day) => day[key] ?? 0)) / 1000;
  return 1000 * (ROUND_SECONDS.find((round) => round >= seconds) ?? Math.ceil(seconds / 7200) * 7200);
}

export default function TrendChart({ measure, days }: { measure: Measure; days: Summary["days"] }) {
  const { key, label, shape, format } = measure;
  const top = axisTop(measure, days);
  function describePoint({ label: day }: { label?: string | number }) {
    const point = days.find((each) => each.day === day);
    return (
      point && (
        <p className="rounded-md border bg-popover px-2 py-1 text-xs shadow-lg">
          <span className="mr-2 text-muted-foreground">{formatDay(point.day)}</span>
          {formatMeasure(measure, point)}
        </p>
      )
    );
  }
  return (
    <ComposedChart
      responsive
      data={days}
      title={`${label} by day`}
      margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
      style={{ width: "100%", height: "100%" }}
    >
      <CartesianGrid vertical={false} stroke="var(--border)" />
      <XAxis dataKey="day" tickFormatter={formatDay} minTickGap={48} {...AXIS} />
      <YAxis
        width={52}
        tickCount={3}
        allowDecimals={key !== "landed"}
        domain={[0, top ?? "auto"]}
        ticks={top ? [0, top / 2, top] : undefined}
        tickFormatter={(value) => format(value).replace(/\.00$/, "").replace(" ", "")}
        {...AXIS}
      />
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: "var(--input)" }}
        content={describePoint}
      />
      {shape === "bar" ? (
        <Bar dataKey={key} fill={INK} radius={[2, 2, 0, 0]} maxBarSize={24} isAnimationActive={false} />
      ) : (
        <Line
          dataKey={key}
          stroke={INK}
          strokeWidth={1.5}
          dot={{ r: 2, fill: INK, strokeWidth: 0 }}
          connectNulls
          isAnimationActive={false}
        />
      )}
    </ComposedChart>
  );
}
