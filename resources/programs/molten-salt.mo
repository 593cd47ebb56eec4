package MoltenSalt "Molecular dynamics of a salt crystal that melts: pairwise forces with smooth particle-mesh Ewald, at constant energy. Charges, masses and the crystal's spacing are 1."
  constant Real pi = Modelica.Constants.pi;
  constant Integer order = 6 "Of the splines that spread a charge over the mesh";
  constant Real core = 0.03 "The strength of the repulsion, which falls as the ninth power";
  constant Real sharpness = 3.8 "Ewald's splitting parameter, times the cutoff";

  parallel function noise "From -1 to 1, the same on every run"
    input Integer i;
    output Real y = mod(mod(i * i * 7907, 1000003) * 7919 + i * 104729, 20001) / 10000 - 1;
  end noise;

  parallel function site "Of an ion in the crystal, along an axis"
    input Integer ion, axis, n;
    output Integer place = mod(div(ion - 1, if axis == 1 then n * n elseif axis == 2 then n else 1), n);
  end site;

  parallel function spline "The cardinal B-spline of a degree, which is 0 outside 0 to degree + 1"
    input Integer degree;
    input Real u;
    output Real y;
  protected
    Real weight = 1;
  algorithm
    for k in 1:degree loop
      weight := weight / k;
    end for;
    for k in 0:degree loop
      y := y + weight * max(u - k, 0) ^ degree;
      weight := -weight * (degree + 1 - k) / (k + 1);
    end for;
  end spline;

  parallel function response "How much of a wave the splines let through, squared"
    input Integer wave, mesh;
    output Real y;
  algorithm
    for k in 1:order - 1 loop
      y := y + spline(order - 1, k) * cos(2 * pi * wave * (k - order / 2) / mesh);
    end for;
    y := y * y;
  end response;

  parallel function pair "The energy of two ions, less what the mesh has, and the force over their distance"
    input Real r, charges, cutoff;
    output Real energy, push;
  protected
    // erfc is formula 7.1.26 of Abramowitz and Stegun. The force is that formula's own slope.
    Real z = sharpness * r / cutoff;
    Real t = 1 / (1 + 0.3275911 * z);
    Real series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    Real slope = 0.254829592 + t * (-0.568993472 + t * (4.264241223 + t * (-5.812608108 + t * 5.307027145)));
    Real screened = charges * exp(-z * z) / r;
    Real fade = 1 - r * r / (cutoff * cutoff);
    Real cube = r * r * r;
    Real hard = core / (cube * cube * cube);
  algorithm
    energy := screened * series + hard * fade * fade;
    push := (screened * (series * (1 + 2 * z * z) + 0.3275911 * z * t * t * slope) + hard * fade * (4 + 5 * fade)) / (r * r);
  end pair;

  function influence "What turns the spectrum of the mesh's charges into that of its potential"
    parglobal input Integer n, mesh;
    parglobal input Real cutoff;
    parglobal output Real factor[mesh, mesh, mesh];
  protected
    parglobal Real squared[mesh], passed[mesh];
    parglobal Real m2;
  algorithm
    parfor k in 1:mesh loop
      squared[k] := (min(k - 1, mesh + 1 - k) / n) ^ 2;
      passed[k] := response(k - 1, mesh);
    end parfor;
    parfor a in 1:mesh, b in 1:mesh, c in 1:mesh loop
      m2 := squared[a] + squared[b] + squared[c];
      if m2 > 0 then
        factor[a, b, c] := exp(-m2 * (pi * cutoff / sharpness) ^ 2) * (mesh / n) ^ 3 / (pi * m2 * passed[a] * passed[b] * passed[c]);
      end if;
    end parfor;
  end influence;

  function forces
    parglobal input Real x[:, 3], charge[:], factor[:, :, :];
    parglobal input Real side, cutoff;
    parglobal output Real force[size(x, 1), 3];
    output Real energy;
    parglobal output Real potential[:, :, :];
  protected
    parglobal Integer ions = size(x, 1), mesh = size(factor, 1);
    parglobal Integer node[size(x, 1), 3, order];
    parglobal Real weight[size(x, 1), 3, order], slope[size(x, 1), 3, order];
    parglobal Real density[size(factor, 1), size(factor, 1), size(factor, 1)];
    parglobal Real re[:, :, :], im[:, :, :];
    parglobal Real share[size(x, 1)];
    parglobal Real u, dx, dy, dz, r2, own, push, felt;
  algorithm
    parfor i in 1:ions, axis in 1:3, k in 1:order loop
      u := x[i, axis] * mesh / side;
      node[i, axis, k] := mod(integer(u) + div(order, 2) + 1 - k, mesh) + 1;
      u := u - floor(u) + k - 1;
      // The spline is even about its middle, and rounds least before it.
      weight[i, axis, k] := spline(order - 1, min(u, order - u));
      slope[i, axis, k] := (spline(order - 2, min(u, order - u)) - spline(order - 2, min(u, order - u) - 1))
        * sign(order - 2 * u) * mesh / side;
    end parfor;

    // Each plane gathers its own charges, so that no two iterations add to one node.
    parfor plane in 1:mesh loop
      for i in 1:ions, a in 1:order loop
        if node[i, 1, a] == plane then
          for b in 1:order, c in 1:order loop
            density[plane, node[i, 2, b], node[i, 3, c]] := density[plane, node[i, 2, b], node[i, 3, c]]
              + charge[i] * weight[i, 1, a] * weight[i, 2, b] * weight[i, 3, c];
          end for;
        end if;
      end for;
    end parfor;
    (re, im) := fft(density);
    potential := ifft(re .* factor, im .* factor);

    parfor i in 1:ions loop
      share[i] := -charge[i] * charge[i] * sharpness / (cutoff * sqrt(pi));
      for a in 1:order, b in 1:order, c in 1:order loop
        felt := charge[i] * potential[node[i, 1, a], node[i, 2, b], node[i, 3, c]];
        share[i] := share[i] + felt * weight[i, 1, a] * weight[i, 2, b] * weight[i, 3, c] / 2;
        force[i, 1] := force[i, 1] - felt * slope[i, 1, a] * weight[i, 2, b] * weight[i, 3, c];
        force[i, 2] := force[i, 2] - felt * weight[i, 1, a] * slope[i, 2, b] * weight[i, 3, c];
        force[i, 3] := force[i, 3] - felt * weight[i, 1, a] * weight[i, 2, b] * slope[i, 3, c];
      end for;
      for j in 1:ions loop
        dx := nearest(x[i, 1] - x[j, 1], side);
        dy := nearest(x[i, 2] - x[j, 2], side);
        dz := nearest(x[i, 3] - x[j, 3], side);
        r2 := dx * dx + dy * dy + dz * dz;
        if j <> i and r2 < cutoff * cutoff then
          (own, push) := pair(sqrt(r2), charge[i] * charge[j], cutoff);
          share[i] := share[i] + own / 2;
          force[i, 1] := force[i, 1] + push * dx;
          force[i, 2] := force[i, 2] + push * dy;
          force[i, 3] := force[i, 3] + push * dz;
        end if;
      end for;
    end parfor;
    energy := sum(share);
  end forces;

  parallel function nearest "Of the images of a distance in the periodic box"
    input Real distance, side;
    output Real y = distance - side * floor(distance / side + 0.5);
  end nearest;

  function melt "Velocity Verlet steps, from rock salt"
    input Integer n = 6 "Ions along each side: an even number";
    input Integer steps = 1000;
    input Real dt = 0.01;
    input Real heat = 0.12 "The temperature at first";
    parglobal output Real potential[:, :, :] "The smooth part, on the mesh";
    output Real energies[steps] "For each ion";
    parglobal output Real x[n * n * n, 3];
    output Real madelung "From the crystal's energy";
    output Real drift "The largest relative change of the energy";
    output Real temperature;
  protected
    parglobal Integer across = n, ions = n * n * n;
    parglobal Real tick = dt, speed = sqrt(3 * heat);
    Real cutoff = min(n / 2, 4), energy, first;
    parglobal Real charge[ions], v[ions, 3], force[ions, 3], factor[:, :, :];
  algorithm
    assert(n >= 4 and mod(n, 2) == 0, "n must be even, and at least 4");
    factor := influence(n, 2 * integer(6 * n / cutoff), cutoff);
    parfor i in 1:ions loop
      charge[i] := 1 - 2 * mod(site(i, 1, across) + site(i, 2, across) + site(i, 3, across), 2);
      for axis in 1:3 loop
        x[i, axis] := site(i, axis, across);
        v[i, axis] := speed * noise(3 * i + axis);
      end for;
    end parfor;
    // Only the charges' part of the energy changes when they are all turned off.
    (, energy) := forces(x, 0 * charge, factor, n, cutoff);
    (force, first, potential) := forces(x, charge, factor, n, cutoff);
    madelung := 2 * (energy - first) / ions;
    first := first + sum(v .* v) / 2;

    for step in 1:steps loop
      parfor i in 1:ions, axis in 1:3 loop
        v[i, axis] := v[i, axis] + tick / 2 * force[i, axis];
        x[i, axis] := x[i, axis] + tick * v[i, axis];
      end parfor;
      (force, energy, potential) := forces(x, charge, factor, n, cutoff);
      v := v + dt / 2 * force;
      temperature := sum(v .* v) / (3 * n ^ 3);
      energies[step] := energy / n ^ 3 + 1.5 * temperature;
      drift := max(drift, abs(energies[step] * n ^ 3 / first - 1));
    end for;
  end melt;
end MoltenSalt;
