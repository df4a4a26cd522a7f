{ Floating point: products of matrices, and Gaussian elimination. }
program matrices(output);
const n = 200;
type matrix = array [1..n, 1..n] of real;
var a, b, c: matrix; round: integer; total: real;

procedure fill(var m: matrix; seed: integer);
var i, j: integer;
begin
  for i := 1 to n do
    for j := 1 to n do m[i, j] := ((i * seed + j * j) mod 17) / 17 + 20 * ord(i = j)
end;

procedure multiply(var x, y, product: matrix);
var i, j, k: integer; sum: real;
begin
  for i := 1 to n do
    for j := 1 to n do begin
      sum := 0;
      for k := 1 to n do sum := sum + x[i, k] * y[k, j];
      product[i, j] := sum
    end
end;

function logdeterminant(var m: matrix): real;
var i, j, k: integer; factor, sum: real;
begin
  sum := 0;
  for k := 1 to n do begin
    sum := sum + ln(abs(m[k, k]));
    for i := k + 1 to n do begin
      factor := m[i, k] / m[k, k];
      for j := k to n do m[i, j] := m[i, j] - factor * m[k, j]
    end
  end;
  logdeterminant := sum
end;

begin
  total := 0;
  for round := 1 to 30 do begin
    fill(a, round); fill(b, round + 3);
    multiply(a, b, c);
    total := total + logdeterminant(c)
  end;
  writeln(total:1:3)
end.
