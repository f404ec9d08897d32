import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { signInProfile } from "../../../profiles/feishu/sign_in.ts";
import { createEnvelopes } from "../../codegen/reports/envelope.ts";
import { renderReference } from "../../codegen/reports/reference.ts";
import { collectScopes } from "../../codegen/reports/scopes.ts";
import { loadManifest } from "../../core/manifest.ts";
import { ConfigError } from "../../core/errors.ts";
import type { EndpointSpec, PlatformManifest } from "../../declaration/compiled.ts";
import type { Identity } from "../../declaration/tools.ts";
import { loadCardEndpoints } from "../../pipeline/writes/approval_rules.ts";
import { readToolSelections, type ToolSelection } from "../selection.ts";
import type { Command } from "../invocation.ts";
import { renderEnabledSkills } from "../skills/install.ts";
import { applyLoginDefaults, loadBeforeLogin } from "../variables.ts";
import { formatJsonFile } from "../../utils/json.ts";

/** One platform's manifest, and the tools that the settings select from it. */
interface ExportSource {
  manifest: PlatformManifest;
  /** The current selection, with or without a stored login. */
  current: ToolSelection;
  /** The selection after `login`, which determines the scopes that `login` requests. */
  signedIn: ToolSelection;
  /** The endpoints of approval cards, if the settings enable them. */
  cardEndpoints: readonly EndpointSpec[];
}

function collectSelectedScopes(
  { manifest, cardEndpoints }: ExportSource,
  { enabled, settings }: ToolSelection,
): Record<Identity, string[]> {
  const tools = manifest.tools.filter(({ name }) => enabled.includes(name));
  const hasEvents = settings.events !== "off";
  return collectScopes({ ...manifest, tools, hasEvents, cardEndpoints }, settings.identities);
}

/**
 * Renders the scopes in the format that the developer console imports. They are imported before the first login, and
 * Feishu rejects a login that requests a scope the app lacks (error 20027), so they cover both selections.
 */
function renderScopes(source: ExportSource): string {
  const { current, signedIn } = source;
  const afterLogin = collectSelectedScopes(source, signedIn);
  const tenant = [...new Set([...collectSelectedScopes(source, current).tenant, ...afterLogin.tenant])].sort();
  const user = signedIn.settings.identities.includes("user") ? [...afterLogin.user, signInProfile.refreshScope] : [];
  return formatJsonFile({ scopes: { tenant, user } });
}

/** The renderer of each export that has a file per platform. It returns pairs of a relative path and its content. */
const EXPORT_RENDERERS: Record<string, (source: ExportSource) => Iterable<readonly [string, string]>> = {
  envelopes: ({ manifest }) => [[`${manifest.platform}-envelopes.json`, formatJsonFile(createEnvelopes(manifest))]],
  reference: ({ manifest }) => [[`${manifest.platform}-reference.md`, renderReference(manifest)]],
  scopes: (source) => [[`${source.manifest.platform}-scopes.json`, renderScopes(source)]],
};

const EXPORT_KINDS = ["all", "skills", ...Object.keys(EXPORT_RENDERERS)];

/** Writes the export `kind` to `directory`. Without `directory`, a single-file export is printed. */
export const runExport: Command = async (invocation) => {
  const { operands: [kind = "all", directory], env } = invocation;
  if (!EXPORT_KINDS.includes(kind)) {
    throw new ConfigError(`Unknown export "${kind}". Choose from: ${EXPORT_KINDS.join(", ")}.`);
  }
  const isSelected = (name: string): boolean => kind === "all" || kind === name;
  const skills = isSelected("skills") ? [...await renderEnabledSkills(invocation)] : [];
  const files = skills.map(([path, text]): readonly [string, string] => [`skills/${path}`, text]);
  const signedInSelections = await readToolSelections(applyLoginDefaults(env));
  for (const [index, current] of (await loadBeforeLogin(env, readToolSelections)).entries()) {
    const { platform, settings } = current;
    const source = {
      manifest: await loadManifest(platform),
      current,
      signedIn: signedInSelections[index],
      cardEndpoints: await loadCardEndpoints({ profile: platform.profile, settings }),
    };
    for (const name of Object.keys(EXPORT_RENDERERS).filter(isSelected)) {
      files.push(...EXPORT_RENDERERS[name](source));
    }
  }
  if (!directory && files.length === 1) return console.log(files[0][1].trimEnd());
  const outputDirectory = directory ?? "feishu-tools-export";
  for (const [path, text] of files) {
    await mkdir(dirname(join(outputDirectory, path)), { recursive: true });
    await writeFile(join(outputDirectory, path), text);
  }
  console.log(`Wrote ${files.length} files to ${outputDirectory}.`);
};
