import { type Command, defineGroup } from "./command.ts";

const SUMMARIES = {
  show: "Print a policy file with all that it extends, and each entry's origin",
  push: "Put a policy file in force on a service, without a deploy",
  get: "Print the policy in force on a service, or an earlier version",
  history: "List a service's changes of policy",
  rollback: "Put an earlier version in force",
  remove: "Remove the pushed policy, so that the deployed one applies",
};

/** Each is the default export of the file of its name. */
export default defineGroup(Object.fromEntries(
  Object.entries(SUMMARIES).map(([name, summary]) => {
    const load = async (): Promise<Command> => (await import(import.meta.resolve(`./policy/${name}.ts`))).default;
    return [name, { summary, load }];
  }),
));
