import { expect, test } from "vitest";
import { addressPlanOf } from "./address-space.js";
import { coresOf, defaultBudgetOf } from "./machine.js";
import { parseSize } from "./sizes.js";

const [MB, GB] = [2 ** 20, 2 ** 30];
const host = (files = {}, env = {}) => ({ env, read: (path) => files[path] ?? "", cores: 64, memory: 256 * GB });
const limitedTo = (bytes) => Math.floor(0.9 * bytes - 200 * MB);
const offered = (each) => [coresOf(each), defaultBudgetOf(each)];

test("a machine with no limits gives every core and three quarters of its memory", () => {
  expect(offered(host())).toEqual([64, 192 * GB - 200 * MB]);
});

test("under ulimit -v, the kernels and the data are given no more addresses than there are", () => {
  const planAt = (limit) =>
    addressPlanOf(host({ "/proc/self/limits": `Max address space  ${limit}  unlimited  bytes` }));
  expect([planAt("unlimited"), planAt(2048 * GB)]).toEqual([undefined, undefined]);
  for (const limit of [2 * GB, 4 * GB, 16 * GB, 200 * GB]) {
    const { threads, kernelBytes, dataBytes } = planAt(limit);
    expect((threads + 2) * kernelBytes + dataBytes).toBeLessThan(limit - GB);
  }
  expect([planAt(4 * GB).threads, planAt(200 * GB).threads]).toEqual([1, 64]);
});

test("in cgroup v2, the tightest limit on the way to the top holds", () => {
  const files = {
    "/proc/self/cgroup": "0::/jobs/job_7/step_0\n",
    "/proc/self/mountinfo": "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n",
    "/sys/fs/cgroup/jobs/job_7/step_0/memory.max": "max\n",
    "/sys/fs/cgroup/jobs/job_7/step_0/cpu.max": "max 100000\n",
    "/sys/fs/cgroup/jobs/job_7/memory.max": `${8 * GB}\n`,
    "/sys/fs/cgroup/jobs/cpu.max": "250000 100000\n",
  };
  expect(offered(host(files))).toEqual([3, limitedTo(8 * GB)]);
});

test("in cgroup v1, a container's own group is the top of each mount", () => {
  const files = {
    "/proc/self/cgroup": "5:cpuset:/docker/ab\n4:memory:/docker/ab\n3:cpu,cpuacct:/docker/ab\n",
    "/proc/self/mountinfo": [
      "40 36 0:36 /docker/ab /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory",
      "41 36 0:37 /docker/ab /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct",
    ].join("\n"),
    "/sys/fs/cgroup/memory/memory.limit_in_bytes": `${2 * GB}\n`,
    "/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "400000\n",
    "/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
  };
  expect(offered(host(files))).toEqual([4, limitedTo(2 * GB)]);
  const unlimited = {
    "/sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
    "/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "-1\n",
  };
  expect(offered(host({ ...files, ...unlimited }))).toEqual(offered(host()));
});

test.each([
  [{ SLURM_CPUS_PER_TASK: "4", SLURM_CPUS_ON_NODE: "8", SLURM_MEM_PER_NODE: "4096" }, 4, limitedTo(4 * GB)],
  [{ SLURM_CPUS_PER_TASK: "4", SLURM_MEM_PER_CPU: "512" }, 4, limitedTo(2 * GB)],
  [{ SLURM_CPUS_ON_NODE: "2", SLURM_MEM_PER_CPU: "1024" }, 2, limitedTo(2 * GB)],
  [{ SLURM_CPUS_ON_NODE: "2", SLURM_MEM_PER_NODE: "0" }, 2, 192 * GB - 200 * MB],
])("Slurm's %j is obeyed", (env, cores, budget) => {
  expect(offered(host({}, env))).toEqual([cores, budget]);
});

test("a size needs its unit", () => {
  expect(["2GB", "1.5 g", "512MiB", "1T"].map((text) => parseSize("--memory", text))).toEqual([
    2 * GB,
    1.5 * GB,
    512 * MB,
    1024 * GB,
  ]);
  for (const text of ["2000", "-1GB", "GB", "2 bytes", ""])
    expect(() => parseSize("--memory", text)).toThrow("with its unit");
});
