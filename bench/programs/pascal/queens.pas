{ Backtracking in a nested procedure. }
program queens(output);
const n = 13;

function solutions: integer;
var
  column: array [1..n] of boolean; rising: array [2..26] of boolean; falling: array [-12..12] of boolean;
  count, i: integer;

  procedure place(row: integer);
  var c: integer;
  begin
    for c := 1 to n do
      if column[c] and rising[row + c] and falling[row - c] then
        if row = n then count := count + 1
        else begin
          column[c] := false; rising[row + c] := false; falling[row - c] := false;
          place(row + 1);
          column[c] := true; rising[row + c] := true; falling[row - c] := true
        end
  end;

begin
  for i := 1 to n do column[i] := true;
  for i := 2 to 26 do rising[i] := true;
  for i := -12 to 12 do falling[i] := true;
  count := 0;
  place(1);
  solutions := count
end;

begin
  writeln(solutions:1)
end.
