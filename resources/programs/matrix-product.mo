package Product "The matrix product, four ways: by rows, by elements, as a tiled kernel and as A * B."
  constant Integer tile = 32 "The side of the tiles that a group of work items shares";
  constant Integer strip = 4 "The rows of a tile that one work item works out";

  // With these factors, C[i, j] = S2 + (i - j) S1 - n i j exactly, where S1 and S2 are the sums of
  // 1:n and of their squares.
  function left
    parglobal input Integer n;
    parglobal output Real A[n, n];
  algorithm
    parfor i in 1:n, k in 1:n loop
      A[i, k] := i + k;
    end parfor;
  end left;

  function right
    parglobal input Integer n;
    parglobal output Real B[n, n];
  algorithm
    parfor k in 1:n, j in 1:n loop
      B[k, j] := k - j;
    end parfor;
  end right;

  function rows "An iteration for each row of C"
    input Integer n = 256;
    parglobal input Real A[:, :] = left(n);
    parglobal input Real B[size(A, 2), :] = right(n);
    parglobal output Real C[size(A, 1), size(B, 2)];
  algorithm
    parfor i in 1:size(C, 1) loop
      for j in 1:size(C, 2) loop
        C[i, j] := sum(A[i, k] * B[k, j] for k in 1:size(A, 2));
      end for;
    end parfor;
  end rows;

  function elements "An iteration for each element of C"
    input Integer n = 256;
    parglobal input Real A[:, :] = left(n);
    parglobal input Real B[size(A, 2), :] = right(n);
    parglobal output Real C[size(A, 1), size(B, 2)];
  algorithm
    parfor i in 1:size(C, 1), j in 1:size(C, 2) loop
      C[i, j] := sum(A[i, k] * B[k, j] for k in 1:size(A, 2));
    end parfor;
  end elements;

  // A group makes one tile of C. It walks along A and down B, and loads each tile of those once
  // for all its items. Beyond the edges, tiles hold zeros.
  parkernel function multiplyTiles
    parglobal input Real A[:, :];
    parglobal input Real B[:, :];
    parglobal output Real C[size(A, 1), size(B, 2)];
  protected
    parlocal Real a[tile, tile], b[tile, tile];
    Integer x = oclGetLocalId(1);
    Integer y = (oclGetLocalId(2) - 1) * strip "The rows of the tile above this item's";
    Integer top = (oclGetGroupId(2) - 1) * tile;
    Integer column = oclGetGlobalId(1);
    Integer row, along;
    Real total[strip];
  algorithm
    for before in 0:tile:size(A, 2) - 1 loop
      for r in 1:strip loop
        row := top + y + r;
        along := before + x;
        a[y + r, x] := if row <= size(A, 1) and along <= size(A, 2) then A[row, along] else 0;
        along := before + y + r;
        b[y + r, x] := if along <= size(B, 1) and column <= size(B, 2) then B[along, column] else 0;
      end for;
      oclLocalBarrier();
      for k in 1:tile, r in 1:strip loop
        total[r] := total[r] + a[y + r, k] * b[k, x];
      end for;
      oclLocalBarrier();
    end for;
    for r in 1:strip loop
      row := top + y + r;
      if row <= size(C, 1) and column <= size(C, 2) then
        C[row, column] := total[r];
      end if;
    end for;
  end multiplyTiles;

  function tiled "A kernel whose groups share tiles of A and B"
    input Integer n = 256;
    parglobal input Real A[:, :] = left(n);
    parglobal input Real B[size(A, 2), :] = right(n);
    parglobal output Real C[:, :];
  protected
    Integer across = max(1, div(size(B, 2) + tile - 1, tile));
    Integer down = max(1, div(size(A, 1) + tile - 1, tile));
  algorithm
    oclSetNumThreads({across * tile, down * div(tile, strip)}, {tile, div(tile, strip)});
    C := multiplyTiles(A, B);
  end tiled;

  function blas "OpenBLAS or cuBLAS, or on hybrid both"
    input Integer n = 256;
    parglobal input Real A[:, :] = left(n);
    parglobal input Real B[size(A, 2), :] = right(n);
    parglobal output Real C[size(A, 1), size(B, 2)];
  algorithm
    C := A * B;
  end blas;
end Product;
