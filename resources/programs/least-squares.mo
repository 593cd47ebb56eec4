package LeastSquares "Fits a parabola to noisy points. The points stay on the device: only their sums leave it."
  parallel function noise "From -1 to 1, the same on every run"
    input Integer i;
    output Real y = mod(mod(i * i, 1000003) * 7919 + i * 104729, 20001) / 10000 - 1;
  end noise;

  function positions
    parglobal input Integer n;
    parglobal output Real x[n];
  algorithm
    parfor i in 1:n loop
      x[i] := 2 * i / n - 1;
    end parfor;
  end positions;

  function measurements "Of 1 + 2 x - 3 x^2"
    parglobal input Real x[:];
    parglobal input Real spread;
    parglobal output Real y[size(x, 1)];
  algorithm
    parfor i in 1:size(x, 1) loop
      y[i] := 1 + 2 * x[i] - 3 * x[i] ^ 2 + spread * noise(i);
    end parfor;
  end measurements;

  function solve "Gaussian elimination, which needs no pivoting for normal equations"
    input Real matrix[:, :];
    input Real right[:];
    output Real c[size(right, 1)] = right;
  protected
    Real m[:, :] = matrix;
    Real factor;
  algorithm
    for k in 1:size(c, 1), i in k + 1:size(c, 1) loop
      factor := m[i, k] / m[k, k];
      c[i] := c[i] - factor * c[k];
      for j in k:size(c, 1) loop
        m[i, j] := m[i, j] - factor * m[k, j];
      end for;
    end for;
    for i in size(c, 1):-1:1 loop
      c[i] := (c[i] - sum(m[i, j] * c[j] for j in i + 1:size(c, 1))) / m[i, i];
    end for;
  end solve;

  function fit "y = a + b x + c x^2"
    input Integer n = 1000000 "Points";
    input Real spread = 0.5 "Of the noise";
    parglobal input Real x[n] = positions(n);
    parglobal input Real y[n] = measurements(x, spread);
    parglobal output Real fitted[n];
    output Real a, b, c;
    output Real rms "Of the residuals";
    output Real worst;
  protected
    Real moments[5], right[3], found[3];
  algorithm
    for p in 0:4 loop
      moments[p + 1] := sum(x[i] ^ p for i in 1:n);
    end for;
    for p in 0:2 loop
      right[p + 1] := sum(y[i] * x[i] ^ p for i in 1:n);
    end for;
    found := solve({moments[i + j - 1] for j in 1:3, i in 1:3}, right);
    a := found[1];
    b := found[2];
    c := found[3];
    fitted := {a + b * x[i] + c * x[i] ^ 2 for i in 1:n};
    rms := sqrt(sum((y[i] - fitted[i]) ^ 2 for i in 1:n) / n);
    worst := max(abs(y[i] - fitted[i]) for i in 1:n);
  end fit;
end LeastSquares;
