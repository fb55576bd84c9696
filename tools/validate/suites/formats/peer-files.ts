/** What nibabel, NumPy or SciPy says is in a file that it wrote. NaN is null. */
export interface PeerFile {
  group: string;
  path: string;
  kind: "maps" | "array" | "mesh";
  /** Map after map; an array in row-major order; or a mesh's coordinates and then its triangles. */
  values: (number | null)[];
  array?: string;
  shape?: number[];
  affine?: number[][];
  oriented?: boolean;
}

/** Writes many variants of each format into the folder argv[1], and prints a PeerFile for each. */
export const WRITE_VARIANTS = String.raw`
import gzip, itertools, json, os, sys
import h5py, nibabel as nib, numpy as np, scipy.io, scipy.sparse
from nibabel import cifti2, freesurfer, gifti
from scipy.spatial.transform import Rotation

os.chdir(sys.argv[1])
rng = np.random.default_rng(0)
files = []

def note(group, path, kind, values, **more):
    flat = [None if np.isnan(v) else v for v in np.asarray(values, float).ravel().tolist()]
    files.append(dict(group=group, path=os.path.abspath(path), kind=kind, values=flat, **more))

def noise(shape, dtype="f4"):
    dtype = np.dtype(dtype)
    if dtype.kind != "f":
        return rng.integers(-100 if dtype.kind == "i" else 0, 2 if dtype.kind == "b" else 120, shape).astype(dtype)
    values = np.array(rng.normal(size=shape), dtype)
    if values.size > 4: values.flat[3] = np.nan
    return values

def oblique():
    steps = Rotation.random(random_state=rng).as_matrix() * [rng.choice([-2, 2]), 2.5, 3]
    return nib.affines.from_matvec(steps, rng.normal(size=3) * 50)

def volume(group, path, image=None, oriented=True):
    if image is not None: image.to_filename(path)
    image = nib.load(path)
    note(group, path, "maps", image.get_fdata().T, affine=image.affine.tolist(), oriented=oriented)

kinds = [(nib.Nifti1Image, "nii"), (nib.Nifti2Image, "nii.gz"), (nib.Nifti1Pair, "img.gz"), (nib.Nifti2Pair, "hdr")]
types = "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8".split()
for n, ((kind, extension), dtype, order) in enumerate(itertools.product(kinds, types, "<>")):
    shape = [(5, 4, 3), (5, 4, 3, 2), (5, 4, 3, 1, 2)][n % 3]
    data = noise(shape, dtype) if n % 7 or dtype[1] == "8" else rng.normal(size=shape) * 1000
    image = kind(data, None, kind.header_class(endianness=order), dtype=dtype)
    if n % 5 in (0, 1, 2): image.set_sform(oblique() if n % 5 else np.diag([-2, 2, 2, 1]), 4)
    if n % 5 in (0, 3): image.set_qform(oblique() if n % 5 else np.diag([-2, 2, 2, 1]), 1)
    if n % 4 == 0: image.header.extensions.append(nib.nifti1.Nifti1Extension("comment", b"a comment"))
    volume("NIfTI", f"n{n}.{extension}", image, oriented=n % 5 != 4)
volume("NIfTI", "slice.nii", nib.Nifti1Image(noise((5, 4)), oblique()))
volume("NIfTI", "long.nii.gz", nib.Nifti2Image(noise((2, 33000, 1), "u1"), np.eye(4)))

for n, (dtype, order, version) in enumerate(itertools.product("u1 i2 i4 f4 f8".split(), "<>", [None, "4", "5"])):
    header = nib.Spm2AnalyzeHeader(endianness=order)
    header["origin"][:3] = [2, 3, 1] if n % 2 else 0
    nib.Spm2AnalyzeImage(rng.random((5, 4, 3)) * 900, oblique(), header, dtype=dtype).to_filename(f"a{n}.img")
    matrices = {key: value for key, value in scipy.io.loadmat(f"a{n}.mat").items() if key[0] != "_"}
    os.remove(f"a{n}.mat")
    if version: scipy.io.savemat(f"a{n}.mat", matrices, format=version)
    volume("Analyze", f"a{n}.img", oriented=bool(version))

for dtype, extension, shape in itertools.product("u1 i2 i4 f4".split(), ["mgh", "mgz"], [(5, 4, 3), (5, 4, 3, 2), (42, 1, 1)]):
    path = f"lh.{dtype}.{np.prod(shape)}.{extension}"
    volume("MGH", path, nib.MGHImage(noise(shape, dtype), oblique()))

for order, code, dtype in [("<", 1, "i2"), (">", 3, "f4"), ("<", 0, "u1")]:
    attributes = dict(
        DATASET_RANK=[3, 2], DATASET_DIMENSIONS=[5, 4, 3], BRICK_TYPES=[code, code], SCENE_DATA=[2, 11, 1],
        ORIENT_SPECIFIC=[1, 2, 4], ORIGIN=[1.0, 2.0, 3.0], DELTA=[-2.0, -2.5, 3.0], BRICK_FLOAT_FACS=[0.25, 0.0],
        IJK_TO_DICOM_REAL=oblique()[:3].ravel().tolist(), BYTEORDER_STRING="LSB_FIRST" if order == "<" else "MSB_FIRST")
    with open(f"{dtype}+tlrc.HEAD", "w") as head:
        for key, value in attributes.items():
            kind = {str: "string", int: "integer", float: "float"}[type(value[0])]
            count, text = (len(value) + 1, f"'{value}~") if kind == "string" else (len(value), " ".join(map(str, value)))
            head.write(f"\ntype = {kind}-attribute\nname = {key}\ncount = {count}\n{text}\n")
    with (gzip.open(f"{dtype}+tlrc.BRIK.gz", "wb") if code else open(f"{dtype}+tlrc.BRIK", "wb")) as brik:
        brik.write(noise(120, order + dtype).tobytes())
    volume("AFNI", f"{dtype}+tlrc.HEAD")

points, triangles = rng.normal(size=(9, 3)).astype("f4"), rng.integers(0, 9, (7, 3)).astype("i4")
for n, (encoding, ordering) in enumerate(itertools.product(["ASCII", "B64BIN", "B64GZ"], "CF")):
    def save(path, *arrays):
        darrays = [gifti.GiftiDataArray(data, intent, encoding=encoding, ordering=ordering) for data, intent in arrays]
        gifti.GiftiImage(darrays=darrays).to_filename(path)
        return [array.data for array in nib.load(path).darrays]
    for dtype in ["u1", "i4", "f4"]:
        path = f"g{n}{dtype}.func.gii"
        note("GIFTI", path, "maps", save(path, (noise(9, dtype), "none"), (noise(9, dtype), "none")))
    note("GIFTI", f"g{n}.func.gii.gz", "maps", save(f"g{n}.func.gii.gz", (noise((9, 4)), "time series"))[0].T)
    note("GIFTI", f"g{n}.surf.gii", "mesh", np.vstack(save(f"g{n}.surf.gii", (points, "pointset"), (triangles, "triangle"))))

freesurfer.write_geometry("lh.white", points, triangles)
note("FreeSurfer", "lh.white", "mesh", np.vstack([points, triangles]))
freesurfer.write_morph_data("lh.thickness", noise(9))
note("FreeSurfer", "lh.thickness", "maps", freesurfer.read_morph_data("lh.thickness"))
freesurfer.write_annot("lh.aparc.annot", rng.integers(0, 3, 9), rng.integers(1, 255, (3, 4)), ["unknown", "a", "b"])
note("FreeSurfer", "lh.aparc.annot", "maps", freesurfer.read_annot("lh.aparc.annot")[0])

left = cifti2.BrainModelAxis.from_surface([0, 2, 5], 8, "CortexLeft")
right = cifti2.BrainModelAxis.from_surface([1, 2], 8, "CortexRight")
deep = cifti2.BrainModelAxis.from_mask(rng.random((3, 4, 2)) > 0.5, "ThalamusLeft", np.diag([-2.0, 2, 2, 1]))
dense = left + right + deep
parcels = cifti2.ParcelsAxis.from_brain_models([("a & b", left), ("<c>", right), ("é", deep)])
scalars, series = cifti2.ScalarAxis(["one", "two"]), cifti2.SeriesAxis(0, 2, 5)
labels = cifti2.LabelAxis(["atlas"], {1: ("a", (1, 0, 0, 1))})
for name, rows, columns, dtype in [
    ("dscalar", scalars, dense, "f4"), ("dtseries", series, dense, "i2"), ("dlabel", labels, dense, "i4"),
    ("pscalar", scalars, parcels, "f8"), ("ptseries", series, parcels, "f4"), ("pconn", parcels, parcels, "f4"),
]:
    data = rng.normal(size=(len(rows), len(columns))) * 50
    cifti2.Cifti2Image(data + data.T if name == "pconn" else data, (rows, columns), dtype=dtype).to_filename(f"c.{name}.nii")
    data = nib.load(f"c.{name}.nii").get_fdata()
    note("CIFTI", f"c.{name}.nii", "maps", data[np.tril_indices(3, -1)] if name == "pconn" else data)

def array(group, path, name, values):
    note(group, path, "array", values, array=name, shape=list(values.shape))

for n, (dtype, order, layout) in enumerate(itertools.product(types + ["f2", "b1"], "<>", "CF")):
    values = np.asarray(noise([(), (7,), (3, 4), (2, 3, 4), (2, 1, 3, 40)][n % 5], order + dtype), order=layout)
    with open(f"p{n}.npy", "wb") as file: np.lib.format.write_array(file, values, version=(n % 3 + 1, 0))
    array("NumPy", f"p{n}.npy", None, values)
for save in [np.savez, np.savez_compressed]:
    members = dict(wide=noise((3, 9000), "f8"), columns=np.asfortranarray(noise((4, 5))))
    save(save.__name__, ids=np.array(["a", "b"]), anything=np.array([{}]), **members)
    for name, values in members.items(): array("NumPy", save.__name__ + ".npz", name, values)

plain = {f"x{dtype}": noise((2, 3, 4), dtype) for dtype in types + ["b1"]}
items = [noise((3, 2), "f8") for _ in range(3)]
sparse = scipy.sparse.random(5, 4, 0.4, "csc", random_state=0)
expected = plain | {"s.inner.x": items[0], "c.2": items[1], "c": np.array(items), "r.3.map": items[2],
                    "r.map": np.array(items), "sparse": sparse.toarray()}
cell, records = np.empty(3, object), np.empty(3, [("id", object), ("map", object)])
for i, item in enumerate(items): cell[i], records[i] = item, (f"sub-{i}", item)
for packed in [False, True]:
    nested = dict(s=dict(note="text", inner=dict(x=items[0]), none=[]), c=cell, r=records, sparse=sparse, z=1j)
    scipy.io.savemat(f"v5{packed}.mat", plain | nested, do_compression=packed)
    for name, values in expected.items(): array("MATLAB v5", f"v5{packed}.mat", name, values)
flat = {f"x{dtype}": noise((3, 4), dtype) for dtype in "u1 u2 i2 i4 f4 f8".split()}
scipy.io.savemat("v4.mat", flat | dict(text="words"), format="4")
for name, values in flat.items(): array("MATLAB v4", "v4.mat", name, values)

with h5py.File("v73.mat", "w", userblock_size=512) as file:
    def classed(node, name):
        node.attrs["MATLAB_class"] = np.bytes_(name)
        return node
    def put(path, values):
        name = {"float64": "double", "float32": "single", "bool": "logical"}.get(values.dtype.name, values.dtype.name)
        stored = values.T.astype("u1") if name == "logical" else values.T
        return classed(file.create_dataset(path, data=stored, compression="gzip"), name)
    for name, values in plain.items(): put(name, values)
    for path in ["s", "s/inner", "r"]: classed(file.create_group(path), "struct")
    put("s/inner/x", items[0])
    for path in ["c", "r/map"]:
        references = [[put(f"#refs#/{path[0]}{i}", item).ref] for i, item in enumerate(items)]
        file.create_dataset(path, data=references, dtype=h5py.ref_dtype)
    classed(file["c"], "cell")
    group = classed(file.create_group("sparse"), "double")
    group.attrs["MATLAB_sparse"] = np.uint64(5)
    group["data"], group["ir"], group["jc"] = sparse.data, sparse.indices.astype("u8"), sparse.indptr.astype("u8")
with open("v73.mat", "r+b") as file: file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
for name, values in expected.items(): array("MATLAB v7.3", "v73.mat", name, values)

print(json.dumps(files))
`;

/** What truer wrote, in the space of the file `like`. */
export interface WrittenFile {
  path: string;
  like?: string;
  values: (number | null)[];
  shape?: number[];
  oriented?: boolean;
}

/** Reads each WrittenFile listed in the JSON file argv[1], and prints what is wrong with it, or null. */
export const READ_BACK = `
import json, sys
import nibabel as nib, numpy as np

def values_of(file):
    path = file["path"]
    if path.endswith(".npy"):
        assert list(np.load(path).shape) == file["shape"], "shape"
        return np.load(path)
    if path.endswith(".curv"): return nib.freesurfer.read_morph_data(path)
    image, like = nib.load(path), nib.load(file["like"])
    if path.endswith(".gii"): return image.agg_data()
    if isinstance(like, nib.Cifti2Image):
        assert image.header.get_axis(1) == like.header.get_axis(1), "vertices, voxels or parcels"
        data = image.get_fdata()
        if not path.endswith(".pconn.nii"): return data
        assert np.array_equal(data, data.T, equal_nan=True), "symmetry"
        return data[np.tril_indices(len(data), -1)]
    assert image.shape[:3] == (like.shape + (1,))[:3], "shape"
    if file["oriented"]:
        assert np.allclose(image.affine, like.affine, atol=1e-4), "affine"
    if isinstance(image, nib.Nifti1Image):
        header = image.header
        if not file["oriented"]: assert header["sform_code"] == header["qform_code"] == 0, "claims a side"
        elif isinstance(like, nib.Nifti1Pair):
            assert header["sform_code"] == (like.header["sform_code"] or like.header["qform_code"]), "space code"
        if header["qform_code"]: assert np.allclose(image.get_qform(), like.affine, atol=2e-3), "qform"
    return image.get_fdata().T

def fault(file):
    try:
        assert np.array_equal(np.ravel(values_of(file)), np.array(file["values"], float), equal_nan=True), "values"
    except Exception as error:
        return repr(error)

print(json.dumps([fault(file) for file in json.load(open(sys.argv[1]))]))
`;
