import type { Pack } from "../language.ts";
import { rehearsal } from "./shared.ts";

export const disk: Pack = {
  description: "Formatting, partitioning, and writing to a device.",
  rules: [
    {
      id: "disk.overwrite",
      any: [
        { access: ["write"] },
        { command: "mkfs|mkfs.*|mke2fs|mkswap|mkdosfs|newfs*|blkdiscard" },
        { command: "wipefs", flags: ["-a", "--all", "-o"] },
        { command: "badblocks", flags: ["-w"] },
        { command: "cryptsetup luksFormat|erase|luksErase" },
        { command: "nvme format|sanitize" },
      ],
      paths: ["device"],
      except: rehearsal("--no-act"),
      action: "DENY",
      message: "This would overwrite a disk. Use an image file, or ask the user to do it.",
    },
    {
      id: "disk.partition",
      command: "fdisk|sfdisk|cfdisk|gdisk|sgdisk|parted",
      paths: ["device"],
      except: { any: [rehearsal("-l", "--list", "--dump", "--no-act"), { command: "parted * print" }] },
      action: "DENY",
      message: "This would repartition a disk. Use lsblk to look, and ask the user to make changes.",
    },
    {
      id: "disk.volume",
      any: [
        { command: "lvremove|vgremove|pvremove|lvreduce|pvcreate" },
        { command: "zpool|zfs destroy" },
        { command: "diskutil erase*|zeroDisk|secureErase|partitionDisk|reformat" },
        { command: "diskutil apfs delete*|erase*" },
        { command: "mdadm", flags: ["--zero-superblock", "--create"] },
      ],
      except: rehearsal("--test", "-t", "-n"),
      action: "DENY",
      message: "This would destroy a volume. Ask the user to do it.",
    },
    {
      id: "disk.device",
      any: [
        { command: "mount|umount|fsck*|e2fsck|resize2fs|tune2fs|hdparm|blockdev|partprobe|restore", paths: ["device"] },
        { command: "cryptsetup", paths: ["device"] },
        { command: "btrfs subvolume|device delete|remove" },
        { command: "zfs|dmsetup|tmutil rollback|remove*|delete*" },
        { command: "swapoff" },
      ],
      except: { any: [rehearsal("--report"), { command: "cryptsetup status|isLuks|luksDump|luksUUID" }] },
      action: "HOLD",
      message: "This changes a disk or how it is mounted. Use lsblk or findmnt to look.",
    },
  ],
};
