import type { Identity, Risk } from "../declaration/tools.ts";

/** A user's login to one app. */
export interface UserLogin {
  /** Identifies the user. It is part of every cache key. */
  id: string;
  /** Returns the access token. If it equals `rejectedToken`, returns a refreshed one where that is possible. */
  token(rejectedToken?: string): Promise<string>;
  /** A sentence with the link or command that renews the login, for an error about an expired token or a scope. */
  signInHint?: string;
}

/** A caller that the host has authenticated. Its fields can restrict what the apps enable, but never extend it. */
export interface Caller {
  /** Approvals, limits and audit records are bound to it. */
  id: string;
  /** The ids of the apps that it uses. Required where the toolkit has several of one platform. */
  apps?: readonly string[];
  /** Its logins, by platform name. */
  logins?: Readonly<Record<string, UserLogin>>;
  /** Restricts the identities that it may act as, by platform name. A platform that is not listed has no restriction. */
  identities?: Readonly<Record<string, readonly Identity[]>>;
  /** The platform id of the user for whom it acts. `me` resolves to it if no user is signed in. */
  requester?: string;
  /** Restricts the caller to tools that match these patterns, which have the syntax of the `tools` setting. */
  tools?: readonly string[];
  /** Restricts the caller to tools of at most this risk. */
  maxRisk?: Risk;
  /** The only resources that it may write to. The app's `writeTargets` also applies. */
  writeTargets?: readonly string[];
  /** The conversation id. Each conversation has its own connection to a mounted server. */
  conversation?: string;
  /** The id of the agent's current turn, for the `callsPerTurn` limit. */
  turn?: string;
}
