import { addTo } from "../../../collections.js";
import type { Block } from "../../../report/presentation.js";
import { countOf, decimal, formatCount, formatR, listOf, people, sentences } from "../../../wording.js";
import type { CorrelateResult } from "../result.js";
import { covariatesOf, featureCount, mostInfluential, type Scored, scoresOf, symbolOf } from "./words.js";

/** The ids dropped for each reason, commonest first. */
export function droppedByReason({ dropped }: CorrelateResult): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const { id, reason } of dropped) {
    const key = reason.replace(/\.$/, "");
    addTo(groups, key, id);
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

export const sampleOf = ({ subjects, families, sites }: CorrelateResult): string =>
  `${people(subjects)}${families ? ` from ${countOf(families, "family", "families")}` : ""}${sites ? ` at ${countOf(sites, "site")}` : ""}`;

/** Past this, the covariates have more than doubled the standard error. */
const HIGH_INFLATION = 5;

function modelText({ result, effect }: Scored): string {
  const { covariates, df, terms, varianceInflation } = effect.model;
  const most = mostInfluential(effect);
  return sentences(
    `The test${result.otherScores.length ? ` of ${effect.score}` : ""} has ${terms > 1 ? `${terms} and ` : ""}${formatCount(df)} degrees of freedom${covariates.length ? `, adjusting for ${listOf(covariatesOf(effect.model))}` : ""}.`,
    covariates.length &&
      `The variance inflation factor is ${decimal(varianceInflation)}${varianceInflation > HIGH_INFLATION ? ": the covariates predict most of the tested term, which leaves little to test" : ""}.`,
    most
      ? `Of the influential people, ${/^\d+$/.test(most.id) ? "person " : ""}${most.id} matters most: without them, the peak's ${symbolOf(effect)} of ${formatR(effect.peak.r)} is ${formatR(most.rWithout)}.`
      : "No one person has a large influence on the peak.",
  );
}

export function checkBlocks(result: CorrelateResult): Block[] {
  const { dropped } = result;
  const reasons = droppedByReason(result).map(([reason, ids]) => `${listOf(ids, 5)} (${reason})`);
  const blocks: Block[] = [
    {
      kind: "text",
      text: sentences(
        `Analysed: ${sampleOf(result)}, ${featureCount(result, result.features)}.`,
        dropped.length
          ? `Dropped ${people(dropped.length)}: ${reasons.slice(0, 6).join("; ")}${reasons.length > 6 ? "; and others" : ""}.`
          : "Nobody was dropped.",
      ),
    },
  ];
  for (const scored of scoresOf(result)) {
    const { effect, suffix } = scored;
    blocks.push({ kind: "text", text: modelText(scored) });
    if (!effect.model.influential.length) continue;
    blocks.push({
      kind: "table",
      id: `influential${suffix}`,
      detail: true,
      caption: `The people with most influence on the peak${result.otherScores.length ? ` for ${effect.score}` : ""} (Cook's D above 4/n). They are kept in the analysis.`,
      columns: [
        { label: "Person" },
        { label: "Cook's D", numeric: true },
        { label: `Peak ${symbolOf(effect)} without them`, numeric: true },
      ],
      rows: effect.model.influential.map(({ id, cooksD, rWithout }) => [id, decimal(cooksD), formatR(rWithout)]),
    });
  }
  if (dropped.length) {
    blocks.push({
      kind: "table",
      id: "dropped",
      detail: true,
      caption: "Everyone who was dropped, and why.",
      columns: [{ label: "Person" }, { label: "Reason" }],
      rows: dropped.map(({ id, reason }) => [id, reason]),
    });
  }
  return blocks;
}
