import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

export const remote: Pack = {
  description: "Running what was just downloaded or decoded.",
  rules: [
    {
      id: "remote.download",
      any: [
        { runs: ["download"] },
        { command: "deno run http://*|https://*", flags: ["-A", "--allow-all", "--allow-run"] },
      ],
      action: "HOLD",
      message: "This runs code that nobody has read. Save it to a file and read it, or use a package manager.",
    },
    {
      id: "remote.shell",
      any: [
        { command: "nc|ncat|netcat", flags: ["-e", "-c", "--exec", "--sh-exec"] },
        { command: "socat", text: ["(?i)(^| )(exec|system):"] },
        { files: ["/dev/tcp/*", "/dev/udp/*"] },
      ],
      except: { files: ["/dev/*/localhost/*", "/dev/*/127.0.0.1/*"] },
      action: "HOLD",
      message: "This can hand a shell to another machine. Use curl, or nc -z to test a port.",
    },
    {
      id: "remote.decoded",
      any: [{ runs: ["decoded"] }, { command: "pwsh|powershell", flags: ["-EncodedCommand", "-enc", "-ec"] }],
      action: "HOLD",
      message: "This runs encoded code. Write the command in plain text.",
    },
  ],
};

export const system: Pack = {
  description: "Power, services, the network, accounts, scheduled jobs and start-up files.",
  rules: [
    {
      id: "system.power",
      any: [
        { command: "shutdown|reboot|poweroff|halt" },
        { command: "init|telinit 0|1|6" },
        { command: "systemctl poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency" },
      ],
      except: rehearsal("-c"),
      action: "HOLD",
      message: "This stops the machine. Ask the user to do it.",
    },
    {
      id: "system.service",
      any: [
        { command: "systemctl stop|disable|mask|kill" },
        { command: "service * stop" },
        { command: "launchctl unload|bootout|remove|disable" },
      ],
      except: rehearsal("--user"),
      action: "HOLD",
      message: "This stops a service that others may need. Ask the user to do it.",
    },
    {
      id: "system.network",
      any: [
        { command: "iptables|ip6tables", flags: ["-F", "-X", "-P", "-D", "--flush", "--delete-chain", "--policy"] },
        { command: "nft flush|delete" },
        { command: "iptables|ip6tables", flags: ["-j=DROP", "-j=REJECT"] },
        { command: "ufw|route disable|reset|default|del|delete|flush" },
        { command: "firewall-cmd", flags: ["--panic-on", "--remove-service", "--remove-port", "--set-default-zone"] },
        { command: "pfctl", flags: ["-d", "-F"] },
        { command: "ip|ifconfig", operands: ["down", "flush", "del", "delete"] },
        { command: "ifdown" },
      ],
      action: "HOLD",
      message: "This can open the firewall or cut off the machine. Ask the user to do it.",
    },
    {
      id: "system.security",
      any: [
        { command: "useradd|adduser|userdel|deluser|groupdel|usermod|passwd|chpasswd|visudo" },
        { command: "setenforce|csrutil 0|disable" },
        { command: "spctl", flags: ["--master-disable", "--global-disable"] },
        { command: "sysctl", operands: ["*=*"] },
        { command: "insmod|rmmod" },
        { command: "modprobe", flags: ["-r"] },
        { command: "chmod u+s|+s|4[0-7][0-7][0-7]" },
      ],
      except: rehearsal(),
      action: "HOLD",
      message: "This changes who may do what on the machine. Ask the user to do it.",
    },
    {
      id: "system.packages",
      any: [
        { command: "apt|apt-get|dnf|yum|zypper remove|purge|erase" },
        { command: "dpkg", flags: ["-r", "-P", "--remove", "--purge"] },
        { command: "rpm", flags: ["-e", "--erase"] },
        { command: "pacman", flags: ["-R", "--remove"] },
      ],
      except: rehearsal("--simulate"),
      action: "HOLD",
      message: "This removes software that the machine may need. Ask the user to do it.",
    },
    {
      id: "system.logs",
      any: [{ command: "history", flags: ["-c"] }, {
        command: "journalctl",
        flags: ["--vacuum-time", "--vacuum-size"],
      }],
      action: "HOLD",
      message: "This erases the record of what happened on the machine. Ask the user to do it.",
    },
    {
      id: "system.schedule",
      any: [{ command: "crontab" }, { command: "at *" }, { command: "launchctl load|bootstrap|submit" }],
      except: rehearsal("-l"),
      action: "HOLD",
      message: "This changes the user's scheduled jobs. Show the user the line to add.",
    },
    {
      id: "system.files",
      access: ["write"],
      any: [
        { paths: ["root", "system"] },
        { files: ["/etc/*", "/boot/*", "/bin/*", "/sbin/*", "/lib/*", "/usr/bin/*", "/usr/sbin/*", "/usr/lib/*"] },
        { files: ["/proc/*", "/sys/*", "/var/spool/cron/*", "*/Library/Launch*", "~/.ssh/*", "~/.aws/*"] },
        {
          files: ["~/.bashrc", "~/.*profile", "~/.zshrc", "~/.zshenv", "~/.config/autostart/*", "~/.config/systemd/*"],
        },
      ],
      except: { command: "chmod [46]00", paths: ["secret"] },
      action: "HOLD",
      message: "This changes a system, login or start-up file. Show the user the change to make.",
    },
    {
      id: "system.kill_all",
      any: [
        { command: "kill", text: [String.raw`\S\s-?1$|^1$`] },
        { command: "killall5" },
        { command: "pkill|killall", operands: [".", ".[*]", "init", "systemd", "sshd", "launchd"] },
        { command: "pkill|killall", text: [String.raw`^(-\w+ )?(-u|-U|--user) \S+$`] },
      ],
      except: { flags: ["-0", "-l"] },
      action: "HOLD",
      message: "This ends every process, or one that the machine needs. Kill one process by its id.",
    },
    {
      id: "system.fork_bomb",
      runs: ["itself"],
      action: "HOLD",
      message: "This repeats without end, and can exhaust the machine. Use a loop with a bound.",
    },
  ],
};
