package Eigenvalues "The eigenvalues of a symmetric tridiagonal matrix, by Gerschgorin's bounds and bisection."
  parallel function countBelow "Sturm's count of the eigenvalues below x"
    parglobal input Real d[:], e[:];
    input Real x;
    output Integer count;
  protected
    Real q = 1;
  algorithm
    for i in 1:size(d, 1) loop
      q := d[i] - x - (if i > 1 then e[i - 1] ^ 2 / q else 0);
      q := if q == 0 then -1e-300 else q;
      count := count + (if q < 0 then 1 else 0);
    end for;
  end countBelow;

  parallel function radius "Of Gerschgorin's disc about d[i]"
    parglobal input Real e[:];
    input Integer i;
    output Real r = (if i > 1 then abs(e[i - 1]) else 0) + (if i <= size(e, 1) then abs(e[i]) else 0);
  end radius;

  // With these defaults, lambda[k] = 2 - 2 cos(k pi / (n + 1)).
  function bisect "Each step halves the interval that holds each eigenvalue"
    input Integer n = 512;
    input Real tolerance = 1e-15;
    parglobal input Real d[n] = fill(2, n) "The diagonal";
    parglobal input Real e[n - 1] = fill(-1, n - 1) "Its neighbours";
    parglobal output Real lambda[n] "From the least";
    output Real least, greatest;
  protected
    parglobal Real low[n], high[n];
    Real bottom, width;
  algorithm
    bottom := min(d[i] - radius(e, i) for i in 1:n);
    width := max(d[i] + radius(e, i) for i in 1:n) - bottom;
    low := fill(bottom, n);
    high := fill(bottom + width, n);
    lambda := fill(bottom + width / 2, n);
    while width > tolerance loop
      parfor k in 1:n loop
        if countBelow(d, e, lambda[k]) >= k then
          high[k] := lambda[k];
        else
          low[k] := lambda[k];
        end if;
        lambda[k] := (low[k] + high[k]) / 2;
      end parfor;
      width := width / 2;
    end while;
    least := lambda[1];
    greatest := lambda[n];
  end bisect;
end Eigenvalues;
