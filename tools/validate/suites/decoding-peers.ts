import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type DecodeOptions, decode } from "@truer/sdk";
import { world } from "../../../packages/sdk/src/analyses/decode/testing/worlds.js";
import { atMost, type Check, type Suite } from "../suite.js";

/** Each model's weights for standardised features. SVR's intercept is penalised, as in liblinear. */
const SKLEARN = `
import sys, json, numpy as np
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC, LinearSVR
found = []
for data in json.load(open(sys.argv[1])):
    x, y = scale(np.array(data["maps"])), np.array(data["score"])
    tight = dict(tol=1e-9, max_iter=1000000)
    found.append({
        "ridge": Ridge(alpha=30).fit(x, y).coef_.tolist(),
        "lasso": Lasso(alpha=0.05, **tight).fit(x, y).coef_.tolist(),
        "svr": (y.std() * LinearSVR(C=0.01, epsilon=0.1, **tight).fit(x, scale(y)).coef_).tolist(),
        "svm": LinearSVC(C=0.01, class_weight="balanced", **tight).fit(x, data["codes"]).coef_[0].tolist(),
    })
print(json.dumps(found))
`;

const MODELS: DecodeOptions[] = [
  { target: "score", model: "ridge", penalties: 30 },
  { target: "score", model: "lasso", penalties: 0.05 },
  { target: "score", model: "svr", penalties: 0.01 },
  { target: "group", model: "svm", penalties: 0.01 },
];

export default {
  description: "The decoders' weights against scikit-learn's at the same penalties.",
  async run(v) {
    const worlds = [20, 700].map((features) => world({ samples: 61, features, planted: 6, strength: 0.5 }));
    const file = join(await v.scratch(), "worlds.json");
    await writeFile(file, JSON.stringify(worlds.map(({ maps, score, codes }) => ({ maps, score, codes }))));
    const theirs = await v.python<Record<string, number[]>[]>(SKLEARN, file);
    const checks: Check[] = [];
    for (const [at, { study }] of worlds.entries()) {
      for (const options of MODELS) {
        const { maps } = await decode(study, { ...options, permutations: 0, repeats: 1, curves: false });
        const expected = theirs[at][options.model as string];
        const gaps = expected.map((weight, feature) => Math.abs(weight - (maps?.layers.filter[feature] ?? Number.NaN)));
        const share = Math.max(...gaps) / Math.max(...expected.map(Math.abs));
        checks.push(atMost(`${options.model}, ${expected.length} features`, share, 1e-3));
      }
    }
    return [{ title: "The largest difference of weights, over the largest weight", checks }];
  },
} satisfies Suite;
