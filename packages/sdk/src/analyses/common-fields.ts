// Fields that the results of several analyses have.
import { list, object, oneOf, text } from "../registry/schema.js";

export const featureKind = oneOf(["voxel", "vertex", "edge", "feature"]);

export const dropped = (description?: string) => list(object({ id: text(), reason: text() }), description);
