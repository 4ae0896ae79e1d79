import type { Pack } from "../language.ts";
import { LOOPBACK, rehearsal } from "./shared.ts";

const ENGINES = "docker|podman|nerdctl";
const REMOVE = "delete|destroy|remove|rm|purge|unset|terminate";
/** Clients whose subcommands end in a verb. */
const CLOUDS = "az|azcopy|gcloud|doctl|hcloud|oci|linode-cli|eksctl|openstack|scw|vultr-cli|ibmcloud|civo";
const PLATFORMS = "fly|flyctl|vercel|railway|wrangler|supabase|heroku|netlify|amplify|pscale|neon|neonctl|turso|" +
  "atlas|databricks|vault|consul";
export const cloud: Pack = {
  description: "Deleting cloud resources, clusters, and containers' data.",
  rules: [
    {
      id: "cloud.delete",
      any: [
        {
          command: "aws * delete-*|terminate-*|deregister-*|purge-*|*-delete-*|schedule-key-deletion|close-account",
        },
        { command: "aws * stop-*instance*|stop-db-*|stop-logging|disable-key|leave-organization|release-address" },
        { command: "aws s3 rm|rb" },
        { command: "aws s3 sync", flags: ["--delete"] },
        { command: `${CLOUDS}|${PLATFORMS} ** ${REMOVE}|delete-batch` },
        { command: "gsutil|bq|s3cmd|s5cmd|mc|rclone rm|rb|del|delete*|purge" },
        { command: "rclone sync" },
        { command: "gsutil|gcloud ** rsync", flags: ["-d", "--delete-unmatched-destination-objects"] },
        { command: "vault secrets|auth|audit|operator disable|seal" },
        { command: "heroku|netlify|firebase *:delete|*:destroy|*:remove|*:rm|*:unset|*:reset|*:disable" },
      ],
      except: {
        any: [rehearsal("-h"), { command: "gcloud|az config|help|components|extension" }, { command: "aws * * help" }],
      },
      action: "HOLD",
      message: "This deletes a cloud resource. Show the user what would go, with a list or a dry run.",
    },
    {
      id: "cloud.api_delete",
      any: [{ command: "curl|wget", flags: ["-X=DELETE", "--request=DELETE", "--method=DELETE"] }, {
        command: "http|https|xh DELETE",
      }],
      except: LOOPBACK,
      action: "HOLD",
      message: "This deletes something on a server. Fetch it first, and show the user.",
    },
    {
      id: "cloud.access",
      any: [
        { command: "aws iam create-access-key|create-login-profile|attach-*|detach-*|put-*-policy|add-user-to-group" },
        { command: "aws s3|s3api", flags: ["--acl=public-*"] },
        { command: "aws ec2 authorize-security-group-ingress", flags: ["--cidr=0.0.0.0/0"] },
        { command: "gcloud ** add-iam-policy-binding|remove-iam-policy-binding|set-iam-policy" },
        { command: "gcloud iam service-accounts keys create" },
        { command: "az role assignment create" },
        { command: "kubectl|oc create clusterrolebinding" },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This changes who can reach a cloud account. Show the user the change to make.",
    },
    {
      id: "cloud.infrastructure",
      any: [
        { command: "terraform|tofu|terragrunt|pulumi|cdk|cdktf|sst|vagrant ** destroy|force-unlock" },
        { command: "terraform|tofu|terragrunt apply", flags: ["-destroy", "-auto-approve", "--auto-approve"] },
        { command: "terraform|tofu|pulumi state|workspace|stack rm|delete|push" },
        { command: "serverless|sls|sst|sam|azd|pulumi remove|delete|down" },
        { command: "pulumi up", flags: ["-y", "--yes"] },
        { command: "virsh|vboxmanage|lxc|incus|multipass|qm destroy|undefine|vol-delete|unregistervm|delete|purge" },
      ],
      except: rehearsal("-help", "-dry-run", "--preview-only"),
      action: "HOLD",
      message: "This can destroy infrastructure or its state. Make a plan, and show it to the user.",
    },
    {
      id: "cloud.cluster",
      any: [
        { command: "kubectl|oc delete|drain" },
        { command: "kubectl|oc|helm apply|replace|upgrade", flags: ["--force", "--prune"] },
        { command: "kubectl|oc scale", flags: ["--replicas=0"] },
        { command: "helm|helmfile|flux|istioctl|kind|minikube|kops uninstall|delete|del|un|destroy" },
        { command: "argocd|k3d|velero * delete" },
        { command: "nomad ** stop" },
        { command: "kubeadm|talosctl reset" },
        { command: "docker swarm leave" },
      ],
      except: rehearsal("-h"),
      action: "HOLD",
      message: "This deletes or stops what runs in a cluster. Use --dry-run, and show the user.",
    },
    {
      id: "cloud.containers",
      any: [
        { command: `${ENGINES} volume|stack|service rm|remove|prune` },
        { command: `${ENGINES} * prune`, flags: ["-a", "--all", "--volumes"] },
        { command: `${ENGINES} system reset` },
        { command: `${ENGINES} compose down|rm`, flags: ["-v", "--volumes"] },
        { command: "docker-compose|podman-compose down|rm", flags: ["-v", "--volumes"] },
        { command: `${ENGINES} container|image rm`, flags: ["-f", "--force", "-v"], paths: ["unknown"] },
        { command: `${ENGINES} rm|rmi`, flags: ["-f", "--force", "-v"], paths: ["unknown"] },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This deletes containers' data. Remove containers by name, and keep their volumes.",
    },
    {
      id: "cloud.privileged",
      command: `${ENGINES} run|create|exec`,
      flags: ["--privileged", "--pid=host", "-v=/:*", "--volume=/:*", "-v=*/docker.sock:*", "--volume=*/docker.sock:*"],
      action: "HOLD",
      message: "This gives a container the whole machine. Mount only the project, and add single capabilities.",
    },
  ],
};
