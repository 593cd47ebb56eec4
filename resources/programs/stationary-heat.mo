package Heat "Stationary heat conduction in a square plate, with one edge held at 100 and the others at 0."
  function jacobi "Each inner node becomes the mean of its four old neighbours"
    parglobal input Integer n = 129 "Nodes along a side";
    input Real tolerance = 1e-4 "It ends when no node changes by this much";
    input Integer most = 1000000 "The most sweeps";
    input Integer every = 20 "Sweeps between two looks at the change";
    parglobal output Real u[n, n] "The temperatures";
    output Real centre "For odd n, it tends to 25";
    output Real change = 100;
    output Integer sweeps;
  protected
    parglobal Real v[n, n];
  algorithm
    parfor j in 1:n loop
      u[1, j] := 100;
      v[1, j] := 100;
    end parfor;
    while change >= tolerance and sweeps < most loop
      // Sweeping there and back needs no copy.
      for pair in 1:max(1, div(min(every, most - sweeps), 2)) loop
        parfor i in 2:n - 1, j in 2:n - 1 loop
          v[i, j] := 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]);
        end parfor;
        parfor i in 2:n - 1, j in 2:n - 1 loop
          u[i, j] := 0.25 * (v[i - 1, j] + v[i + 1, j] + v[i, j - 1] + v[i, j + 1]);
        end parfor;
        sweeps := sweeps + 2;
      end for;
      change := max(abs(u[i, j] - v[i, j]) for i in 1:n, j in 1:n);
      centre := u[div(n + 1, 2), div(n + 1, 2)];
    end while;
  end jacobi;
end Heat;
