/** Returns a one-line summary of a JUnit report. Throws if no test ran. */
export function summarizeTestReport(report: string): string {
  const countMatches = (pattern: RegExp): number => report.match(pattern)?.length ?? 0;
  const totalCount = countMatches(/<testcase\b/g);
  const failedCount = countMatches(/<(failure|error)\b/g);
  const skippedCount = countMatches(/<skipped\b/g);
  if (totalCount === skippedCount) throw new Error("No test ran.");
  return `${totalCount - failedCount - skippedCount} passed, ${failedCount} failed, ${skippedCount} skipped`;
}
