import type { Grid } from "../layout.js";
import { checkLength, type MapWriter } from "../map-file.js";
import { baseName } from "../names.js";
import { bytesOf } from "../numbers.js";
import { textArtefact } from "../source.js";
import { type Attributes, floatAttribute, integerAttribute, stringAttribute } from "./attributes.js";

/** AFNI's coordinates grow towards the left, the back and the top. */
export const FROM_DICOM = [-1, -1, 1];

const VIEWS = ["orig", "acpc", "tlrc"];
const [FUNCTIONAL_BUCKET, HEAD_FUNC, FLOAT] = [11, 1, 3];

/** Writes one float sub-brick in the input's own view and template space. */
export function afniWriter(input: Attributes, { shape, affine }: Grid): MapWriter {
  const [scene] = input.numbers("SCENE_DATA") ?? [0];
  const view = scene in VIEWS ? scene : 0;
  const space = input.strings("TEMPLATE_SPACE")?.[0];
  const toDicom = FROM_DICOM.flatMap((sign, row) => affine[row].map((entry) => sign * entry));
  const head = (label: string) =>
    [
      stringAttribute("TYPESTRING", "3DIM_HEAD_FUNC"),
      integerAttribute("SCENE_DATA", [view, FUNCTIONAL_BUCKET, HEAD_FUNC, -999, -999, -999, -999, -999]),
      integerAttribute("ORIENT_SPECIFIC", input.required("ORIENT_SPECIFIC", 3)),
      floatAttribute("ORIGIN", input.required("ORIGIN", 3)),
      floatAttribute("DELTA", input.required("DELTA", 3)),
      floatAttribute("IJK_TO_DICOM_REAL", toDicom),
      integerAttribute("DATASET_RANK", [3, 1, 0, 0, 0, 0, 0, 0]),
      integerAttribute("DATASET_DIMENSIONS", [...shape, 0, 0]),
      integerAttribute("BRICK_TYPES", [FLOAT]),
      floatAttribute("BRICK_FLOAT_FACS", [0]),
      stringAttribute("BRICK_LABS", label),
      space ? stringAttribute("TEMPLATE_SPACE", space) : "",
      stringAttribute("BYTEORDER_STRING", "LSB_FIRST"),
    ].join("");
  return (stem, values) => [
    textArtefact(`${stem}+${VIEWS[view]}.HEAD`, () => head(baseName(stem))),
    {
      name: `${stem}+${VIEWS[view]}.BRIK`,
      async bytes() {
        checkLength(values, shape[0] * shape[1] * shape[2]);
        return bytesOf(new Float32Array(values));
      },
    },
  ];
}
