import { expect, test } from "vitest";
import { formatOf, hemisphereOf } from "./names.js";
import { primarySources } from "./open-maps.js";
import { sourceOf } from "./source.js";

test.each([
  ["image", "a.NII.GZ a.Hdr s+tlrc.BRIK.gz a.func.gii lh.aparc.annot lh.area.pial sub-1_lh.jacobian_white"],
  ["mesh", "a.L.midthickness.surf.gii surf/lh.pial rh.sphere.reg"],
  ["array", "a.npy a.NPZ a.mat"],
  ["table", "a.csv a.tsv.gz lh.aparc.stats lh.thickness.txt"],
  ["unknown", "a.json lh.json README a.nii/notes"],
])("knows a file of kind %s", (kind, names) => {
  for (const name of names.split(" ")) expect([name, formatOf(name)]).toEqual([name, kind]);
});

test.each([
  ["left", "lh.thickness sub-1_hemi-L_bold.func.gii 100307.L.sulc.shape.gii pial_left.gii.gz task-right_hemi-L.gii"],
  ["right", "lh/s1.rh.mgz sub-1_RH.mgh"],
  [undefined, "lh/a.mgz left_hand_sub-1.gii lh.rh.mgh walhalla.mgz"],
])("reads the side %s from a name", (side, names) => {
  for (const name of names.split(" ")) expect([name, hemisphereOf(name)]).toEqual([name, side]);
});

test("a glob that matches companions counts each map once", () => {
  const names = "d/a.HDR d/a.img d/a.mat e/a.hdr b+orig.HEAD b+orig.BRIK.gz c.nii.gz c.json rdm.mat".split(" ");
  const kept = primarySources(names.map((name) => sourceOf(name, "")));
  expect(kept.map(({ name }) => name)).toEqual(["d/a.img", "e/a.hdr", "b+orig.BRIK.gz", "c.nii.gz", "rdm.mat"]);
});
