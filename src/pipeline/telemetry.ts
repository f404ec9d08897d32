import { metrics, SpanStatusCode, trace } from "@opentelemetry/api";
import type { AuditRecord } from "../core/options.ts";

const INSTRUMENTATION_SCOPE = "agent-tools";

/** Runs a call in a span, which is the parent of its requests, and records metrics. Only audit fields are exported. */
export function traceCall<T extends { record?: AuditRecord }>(runCall: () => Promise<T>): Promise<T> {
  return trace.getTracer(INSTRUMENTATION_SCOPE).startActiveSpan("execute_tool", async (span) => {
    const audited = await runCall();
    const { tool, app, outcome, error, risk, identity, requests, durationMs } = audited.record!;
    // An unknown tool's name is arbitrary model output, and would give the metric unbounded cardinality.
    const name = risk ? tool : "unknown";
    const labels = { "gen_ai.tool.name": name, "tool.app": app, "tool.outcome": outcome, "error.type": error };
    span.updateName(`execute_tool ${name}`);
    span.setAttributes({ ...labels, "tool.risk": risk, "tool.identity": identity, "tool.requests": requests });
    if (error) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end();
    const meter = metrics.getMeter(INSTRUMENTATION_SCOPE);
    meter.createCounter("tool.calls").add(1, labels);
    meter.createHistogram("tool.duration", { unit: "ms" }).record(durationMs, labels);
    return audited;
  });
}
