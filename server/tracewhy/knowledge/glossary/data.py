"""Errors of NumPy, pandas, Polars, SciPy, scikit-learn and Matplotlib."""

GLOSSES = {
    r"The truth value of an array with more than one element":
        "`if`, `and`, `or` and `not` need one boolean, and an array has one per element. Combine conditions with `&` "
        "and `|`, each in parentheses, or choose per element with `np.where`.",
    r"The truth value of a Series is ambiguous":
        "`if`, `and`, `or` and `not` need one boolean, and a column has one per row. Combine conditions with `&` and "
        "`|`, each in parentheses, and use `.isin(...)` for `in`.",
    r"The truth value of a DataFrame is ambiguous":
        "A table is neither true nor false, so `if df` and `df or ...` fail. Ask what is meant: `df is None`, or "
        "`df.empty`.",
    r"the truth value of an Expr is ambiguous":
        "A Polars expression only describes a computation, so `if`, `and` and `or` have no value to test. Use `&` and "
        "`|`, or `pl.when(...).then(...)`.",
    r"boolean value of NA is ambiguous":
        "A missing value reached a condition, and comparing `pd.NA` gives `pd.NA` again. Test with `pd.isna(x)` "
        "first, or use `fillna`.",
    r"operands could not be broadcast together":
        "NumPy lines shapes up from the right, and each pair of sizes has to be equal or 1. To apply one value per "
        "row, add an axis with `x[:, None]`; otherwise the lengths really differ.",
    r"could not broadcast input array from shape":
        "An array is stored into a slot of another shape, and assignment never resizes. Make the slice and the value "
        "the same size.",
    r"(?:mismatch in its core dimension|shapes \([\d,]+\) and \([\d,]+\) not aligned)":
        "A matrix product needs as many columns on the left as there are rows on the right. Usually one side needs "
        "`.T` or the order is reversed; `*` multiplies element by element.",
    r"cannot reshape array of size (?P<size>\d+)":
        "`reshape` only rearranges, so the new sizes have to multiply to exactly {size}. One of them may be `-1` to "
        "have it worked out, if the others divide {size}.",
    r"setting an array element with a sequence":
        "An array is a regular grid of single values, and here a cell would have to hold several, usually because the "
        "rows differ in length. Pad them to one length, or keep a list.",
    r"too many indices for array":
        "The array has fewer axes than the index assumes. Data with one row, or none, often loads as one-dimensional: "
        "check `.shape`, and use `np.atleast_2d` or `ndmin=2`.",
    r"(?:are valid indices|arrays used as indices must be of integer)":
        "A NumPy array is indexed by whole numbers or a mask, not by floats or column names. Use `//` or "
        "`.astype(int)` for computed positions; names need a DataFrame.",
    r"boolean index did not match indexed array":
        "A mask needs one entry for each element along its axis. Usually it was computed before the array was "
        "filtered, or from another array.",
    r"only integer scalar arrays can be converted to a scalar index":
        "An array stands where one integer is needed. Usually a plain list is indexed with it, which needs "
        "`np.array(items)[indices]`, or arrays were passed to `np.concatenate` without a list around them.",
    r"only (?:0-dimensional|length-1|size-1) arrays can be converted to Python scalars":
        "A function for single numbers, such as `float` or one from `math`, got an array. Use the NumPy equivalent, "
        "such as `np.sqrt` or `.astype(float)`, or `.item()` for a single element.",
    r"all the input array dimensions.{0,40}must match exactly":
        "Arrays can be joined along one axis only if all their other sizes agree. Check `axis=`: 0 adds rows and "
        "needs equal columns, and 1 does the reverse.",
    r"all the input arrays must have same number of dimensions":
        "`concatenate` adds no axes, so a flat array cannot join a table. Use `np.vstack` to add it as a row, or "
        "`np.column_stack` as a column.",
    r"(?:need at least one array to|No objects to concatenate)":
        "The list to be joined is empty, so the loop or file search that fills it found nothing. Check that step, or "
        "handle the empty case first.",
    r"(?:ufunc '\w+' not supported for the input types|loop of ufunc does not support argument)":
        "The values are not of a type that this function computes on, usually `object` because of text or `None` "
        "among them. Convert with `.astype(float)`; to find missing values of any type, use `pd.isna`.",
    r"did not contain a loop with signature matching types.{0,40}dtype\('<U":
        "One operand is text (`<U` is NumPy's string type), and one string is enough to make a whole array text. "
        "Convert it with `.astype(float)`.",
    r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('u?int":
        "An in-place operator such as `/=` keeps the array's integer type, which cannot hold the result. Write `a = a "
        "/ b`, or create the array as floats.",
    r"Cannot interpret '\d+' as a data type":
        "The second argument of `np.zeros` and its relatives is the type, not another size. Pass the shape as one "
        "tuple: `np.zeros((2, 3))`.",
    r"zero-size array to reduction operation":
        "The array is empty, usually after a filter that matched nothing, so it has no largest or smallest value. "
        "Check `.size` first, or pass `initial=`.",
    r"LinAlgError: Singular matrix":
        "The matrix has no inverse, because some row or column is zero or follows from the others. Remove the "
        "redundant one, or use `np.linalg.lstsq` or `pinv`.",
    r"'numpy\.ndarray' object has no attribute 'append'":
        "An array has a fixed size. Collect the values in a list and convert it at the end, or use `np.append`, which "
        "returns a new array.",
    r"'numpy\.ndarray' object has no attribute '(?P<name>columns|iloc|loc|values|head|fillna)'":
        "`{name}` belongs to pandas, and this is a bare array, as `.values` and scikit-learn's transformers return. "
        'Wrap it in `pd.DataFrame`, or use `set_output(transform="pandas")`.',
    r"'numpy\.ndarray' object has no attribute '(?:plot|bar|hist|scatter|imshow|set_title)'":
        "This is an array, usually the grid of axes that `plt.subplots` returns for several plots. Pick one first, as "
        "`axes[0]` or `axes[0, 1]`, or loop over `axes.flat`.",
    r"'list' object has no attribute '(?P<name>shape|reshape|astype|dtype|ndim)'":
        "`{name}` belongs to arrays, and this is a plain list. Convert it with `np.asarray(...)`.",
    r"module 'numpy' has no attribute '(?P<name>float|int|object|str|complex)'":
        "`np.{name}` was only another name for Python's `{name}`, and NumPy 1.24 removed it. Use `{name}`, or upgrade "
        "the package that still has the old name.",
    r"assignment destination is read-only":
        "The array is a view of memory that it may not change, such as a buffer's or a DataFrame's. Work on `.copy()` "
        "of it.",
    r"Unable to allocate [\d.]+ \w+ for an array":
        "The array does not fit in memory. If the shape is a surprise, look for an unintended broadcast, a merge on "
        "repeated keys or a sparse matrix made dense; otherwise work in chunks.",
    r"None of \[.{0,300}are in the \[columns\]":
        "`df[...]` took the list as column names, and none exists. Compare them with `df.columns`, where a wrong "
        "`sep=` leaves a single long name; rows are picked by position with `.iloc`.",
    r"KeyError: .\[.{0,200}\] not in index":
        'Some labels in the list do not exist; "index" here also means the column names. Look for stray spaces or '
        "another case in `df.columns`, or use `reindex` to allow missing ones.",
    r"\] not found in axis":
        "`drop` looks among the row labels unless it is given `columns=`. If the label may be gone already, add "
        '`errors="ignore"`.',
    r"single positional indexer is out-of-bounds":
        "`.iloc` was asked for a position past the end, most often the first row of a filter that matched nothing. "
        "Check `.empty` first.",
    r"Location based indexing can only have":
        "`.iloc` takes only positions, and was usually given a label. Use `.loc` for labels, or find a column's "
        "position with `df.columns.get_loc`.",
    r"Length of values \(\d+\) does not match length of index":
        "A list or array used as a column needs exactly one value per row. Compute it from the same rows, with `map` "
        "or `groupby(...).transform`, or assign a Series, which is matched by index.",
    r"Cannot set a DataFrame with multiple columns to the single column":
        "The right side is a table, not one column. Select one from it; repeated column names, and `apply(axis=1)` on "
        "an empty frame, also give a table.",
    r"Columns must be same length as key":
        "The right side has another number of columns than the names on the left. With `str.split(expand=True)` that "
        "number depends on the data: cap it with `n=` and pad it with `reindex`.",
    r"Length mismatch: Expected axis has":
        "Assigning to `.columns` or `.index` needs one label for each that exists. To change only some, use `rename`; "
        "if the count is a surprise, check how the file was read.",
    r"All arrays must be of the same length":
        "Each list in the dict becomes a column, so all need the same length. Build the frame from one dict per row, "
        "or wrap each list in `pd.Series` to pad it.",
    r"(?:Shape of passed values is|\d columns passed, passed data had)":
        "The labels given as `columns=` or `index=` do not match the size of the data. Take them from the data as it "
        "is now; after an encoder, `get_feature_names_out()` has them.",
    r"If using all scalar values, you must pass an index":
        "`DataFrame` reads a dict as columns, and single values do not say how many rows there are. For one row, "
        "write `pd.DataFrame([record])`.",
    r"cannot reindex (?:on an axis with duplicate labels|from a duplicate axis)":
        "pandas matches values by label, which is ambiguous when labels repeat, as after `concat` or `explode`. Use "
        "`ignore_index=True` there, or `reset_index(drop=True)`.",
    r"Can only compare identically-labeled":
        "pandas compares label by label, so both sides need the same labels in the same order. Use `align` first, or "
        "compare by position with `.to_numpy()`.",
    r"Unalignable boolean Series":
        "A mask is matched to rows by index, and this one comes from other rows. Build it from the frame that it "
        "filters; to select columns, use `df.loc[:, mask]`.",
    r"Cannot mask with non-boolean array containing NA":
        "The mask has gaps, usually because `.str.contains` gives a missing result for missing text. Pass `na=False`.",
    r"Index contains duplicate entries, cannot reshape":
        "`pivot` and `unstack` need one value per cell, and several rows fall into the same one. Use `pivot_table` "
        "with an `aggfunc`, or drop the duplicates.",
    r"columns overlap but no suffix specified":
        "`join` matches on the other frame's index and keeps the columns of both, so shared names clash. To match on "
        "a shared column use `merge(on=...)`; otherwise pass `rsuffix=`.",
    r"You are trying to merge on \S+ and \S+ columns":
        'The key has a different type in each frame, and `1` never matches `"1"`. Convert one side with `astype`, or '
        "read both with the same `dtype=`; `concat` does not match keys.",
    r"Merge keys are not unique in":
        "`validate=` found repeated keys, which would multiply rows in the result. Find them with "
        "`duplicated(keep=False)`, then drop or aggregate them.",
    r"ValueError: cannot insert \w+, already exists":
        "A column of that name exists, usually when `reset_index` turns an index of the same name into one. Pass "
        "`drop=True`, or rename one of them first.",
    r"Error tokenizing data\. C error: Expected \d+ fields":
        "That line has more separators than the first lines led pandas to expect. Usually `sep=` is wrong or title "
        "lines need `skiprows=`; otherwise a value holds an unquoted separator.",
    r"No columns to parse from file":
        "There was nothing to read: the file is empty, or an open file had been read to its end already. Rewind one "
        "with `seek(0)`.",
    r"ValueError: Trailing data":
        "The file holds more than one JSON value, usually one per line. Pass `lines=True` to `read_json`.",
    r"Excel file format cannot be determined":
        "The contents are not those of a workbook, whatever the name says, so `engine=` rarely helps. Usually it is a "
        "CSV or HTML export, or one of Excel's `~$` lock files.",
    r"Can only use \.dt accessor":
        "The column does not have a date type; dates read from a file stay text until they are parsed. Convert it "
        "with `pd.to_datetime`.",
    r"Can only use \.str accessor":
        "The column does not hold text: pandas reads digits as numbers, and an all-empty column as floats. Read it "
        'with `dtype=str`, or convert with `.astype("string")`.',
    r"'Series' object has no attribute '(?P<name>upper|lower|strip|split|startswith|endswith|contains)'":
        "`{name}` works on one string, and this is a whole column. Use `.str.{name}(...)` to apply it to each value.",
    r"'Series' object has no attribute '(?P<name>columns|iterrows|itertuples)'":
        '`{name}` needs a table, and this is a single column or row. Select with a list, `df[["name"]]`, or call '
        "`.to_frame()`.",
    r"'DataFrame' object has no attribute 'append'":
        "pandas 2 removed `append`. Use `pd.concat([df, other])`, or collect the rows in a list and build the frame "
        "once.",
    r"'DataFrame' object has no attribute '(?P<name>tolist|to_list|str|dt)'":
        '`{name}` exists on one column, and this is a table. Select with single brackets, `df["name"]`; a name that '
        "occurs twice still gives a table.",
    r"'DataFrameGroupBy' object has no attribute '(?:sort_values|reset_index|to_csv|columns)'":
        "`groupby` alone only describes the groups and is not a table yet. Aggregate first, with `sum`, `size` or "
        "`agg`, or do this step before grouping.",
    r"Cannot convert non-finite values \(NA or inf\) to integer":
        'Plain integers have no way to mark a missing value. Use the nullable type, `.astype("Int64")` with a capital '
        "I, or `fillna` first; infinities have to be replaced either way.",
    r"(?:Unable to parse string .{0,80} at position|Could not convert .{0,200} to numeric|"
    r"dtype 'str' does not support operation)":
        'A column holds text where numbers are needed. Convert it with `pd.to_numeric(..., errors="coerce")`, which '
        "makes bad values missing, or leave text columns out with `numeric_only=True`.",
    r"""time data ".{0,80}" doesn't match format""":
        "pandas applies one format to the whole column, guessed from the first value unless `format=` is given. Pass "
        'the right one, or `dayfirst=True`; use `format="mixed"` if the rows differ.',
    r"(?:Cannot compare tz-naive and tz-aware|"
    r"Invalid comparison between dtype=datetime64\[\w+, [\w/]+\] and (?:Timestamp|datetime))":
        "One side has a time zone and the other has none. Give the latter its zone with `tz_localize`, or parse both "
        "with `utc=True`.",
    r"Only valid with DatetimeIndex":
        "`resample` groups by the index, which does not hold dates here. Convert the column with `pd.to_datetime`, "
        "and name it in `on=` or make it the index.",
    r"Bin edges must be unique":
        "Two bin edges coincide, usually because `qcut` met one value that fills more than a quantile. Use fewer bins "
        'or `duplicates="drop"`, or cut `rank(method="first")`.',
    r"Invalid value '.{0,80}' for dtype '?(?:[Ii]nt|[Ff]loat|bool)":
        "The column's type cannot hold this value, and pandas does not widen it on assignment. Convert the column "
        "with `astype` first, or assign a value of its type.",
    r"(?:cannot convert the series to|or a real number, not 'Series')":
        "A function for one number was given a whole Series. Convert every value with `.astype(...)`, or take a "
        "single one with `.item()` or `.iloc[0]`.",
    r"NaTType does not support":
        "The date is missing: `NaT` is pandas' empty date, from a blank or unparsable value. Test with `pd.isna` "
        "first, or use the column's `.dt` methods, which skip it.",
    r"duplicate output name":
        "A Polars expression keeps the name of its first column, so two made from the same one clash. Name each with "
        "`.alias(...)`.",
    r"conversion from `str` to `[iuf]\d+` failed":
        "Polars casts strictly, so one value that is not a number fails the column. Clean the text first, or pass "
        "`strict=False` to turn such values into nulls.",
    r"(?:Expected 2D array, got 1D array|Expected a 2-dimensional container)":
        "scikit-learn wants a table of samples by features, even for one of either. Select one feature as "
        '`df[["name"]]`, and pass one sample as `[sample]`.',
    r"Found input variables with inconsistent numbers of samples":
        "The inputs need one row per sample each. Usually rows were dropped from only one, or `train_test_split` was "
        "unpacked in another order than `X_train, X_test, y_train, y_test`.",
    r"(?:X has \d+ features, but \w+ is expecting|The feature names should match those)":
        "The model is given other columns than it was fitted on. Prepare new data with the same fitted steps, using "
        "`transform` and not `fit_transform`; a `Pipeline` does that.",
    r"instance is not fitted yet":
        "`fit` has not run on this very object. Searches and cross-validation fit copies, as `ColumnTransformer` "
        "does, so use `best_estimator_` or `named_transformers_` for those.",
    r"(?:Found unknown categories|y contains previously unseen labels)":
        "The encoder met a value that was not in the data it was fitted on. For features, use "
        '`OneHotEncoder(handle_unknown="ignore")`; `LabelEncoder` has no such option.',
    r"Input (?:X )?contains NaN":
        "This step cannot work with missing values. Fill them with `SimpleImputer` or drop those rows; "
        "`df.isna().sum()` shows where they are.",
    r"contains infinity or a value too large":
        "The data usually holds an infinity, from a division by zero or a logarithm of zero. `dropna` does not remove "
        "those: replace `np.inf` and `-np.inf` with `np.nan` first.",
    r"Unknown label type: '?continuous":
        "A classifier predicts categories, and the target holds fractional numbers. Use a regressor, or bin the "
        "target into classes; do not scale class labels.",
    r"Classification metrics can't handle a mix of .{0,30}continuous":
        "This metric compares class labels, and one side holds scores or measurements. Use `predict` or a threshold "
        "to get labels, or a regression metric such as `r2_score`.",
    r"Invalid parameter '\w+' for estimator Pipeline":
        "A pipeline's parameters are named `step__parameter`, with two underscores. `get_params().keys()` lists the "
        "names it accepts.",
    r"Found array with 0 sample":
        "No rows reached this step, so an earlier filter, merge or `dropna` removed them all. Check the shape after "
        "each of those.",
    r"The least populated class(?:es)? in y":
        "A stratified split needs each class on both sides, which a class of one sample cannot be. Merge or drop rare "
        "classes, and leave `stratify=` out for a continuous target.",
    r"empty vocabulary; perhaps":
        "No token survived in any document. Besides stop words, the default `token_pattern` drops every word of one "
        "character.",
    r"Specifying the columns using strings is only supported":
        "Columns are selected by name, but the data is a bare array, as earlier steps return by default. Pass a "
        'DataFrame, and keep it one with `set_output(transform="pandas")`.',
    r"All the \d+ fits failed":
        'This only sums up: the estimator raised an error in every fold. Pass `error_score="raise"` to get that error '
        "with its own trace.",
    r"in x_new is (?:above|below) the interpolation range":
        '`interp1d` answers only between its first and last point. Pass `fill_value="extrapolate"`, or '
        "`bounds_error=False` to get `NaN` outside.",
    r"f\(a\) and f\(b\) must have different signs":
        "This solver narrows down an interval in which the function crosses zero, and both ends are on the same side. "
        "Choose ends on either side of the root.",
    r"Optimal parameters not found":
        "The fit did not converge from its starting point, which is all ones by default. Give `p0=` values of the "
        "right magnitude before raising `maxfev`.",
    r"x and y must (?:have same first dimension|be the same size)":
        "Each point needs one x and one y. Usually one side was filtered or shortened, as by `diff`, or has several "
        "columns: take both from the same rows.",
    r"'Axes(?:Subplot)?' object has no attribute '(?P<name>[xy]label|[xy]lim|[xy]ticks)'":
        "`{name}` is the name in `pyplot`. On an axes object it is `set_{name}`.",
    r"'Axes(?:Subplot)?' object is not subscriptable":
        "For a single plot, `plt.subplots` returns the axes itself and not an array. Drop the index, or pass "
        "`squeeze=False` to always get a two-dimensional grid.",
    r"Invalid shape \([\d, ]+\) for image data":
        "`imshow` wants height by width, with 3 or 4 colour channels last if any. Move leading channels with "
        "`np.moveaxis(image, 0, -1)`, or pick one image out of a batch.",
    r"no numeric data to plot":
        "No column has a numeric type, even if the values look like numbers. Convert them with `pd.to_numeric`, or "
        "plot `value_counts()` for categories.",
}  # fmt: skip
