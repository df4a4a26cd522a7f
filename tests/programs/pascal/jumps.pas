{ A goto ends several calls, and comes down in the right call of a recursive routine. }
program jumps(output);
label 1, 99;
var rounds: integer;

procedure through(procedure leave; n: integer);
var a, b, c, d, e: integer;
begin
  a := n; b := a * 3; c := b + a; d := c * b; e := d - 1;
  if n = 0 then leave else through(leave, n - 1);
  writeln('not reached', a, b, c, d, e)
end;

procedure level(depth: integer; procedure outermost);
label 5, 6;
var kept: integer; sum: real;
  procedure here; begin kept := kept + 1; sum := sum + 0.5; goto 5 end;
begin
  kept := depth * 10;
  sum := depth;
  if depth = 1 then level(2, here)
  else if depth < 4 then level(depth + 1, outermost)
  else through(outermost, 7);
  writeln('not reached');
  goto 6;
5: writeln('depth ', depth:1, ' kept ', kept:1, sum:4:1);
6:
end;

procedure nothing; begin end;
procedure again; begin goto 1 end;
procedure stop; begin goto 99 end;

procedure copied(a: array [low..high: integer] of integer);
label 7;
var tries: integer;
  procedure retry; begin a[high] := a[high] + a[low]; goto 7 end;
begin
  tries := 0;
7: tries := tries + 1;
  if tries < 1000 then through(retry, 2);
  writeln(a[high]:1)
end;

procedure caller;
var i, x, y, z: integer; v: array [1..5] of integer;
begin
  x := 3; y := 5; z := 7;
  for i := 1 to 5 do v[i] := i;
  for i := 1 to 2 do begin
    level(1, nothing);
    x := x * y + z; y := y + x; z := z - i
  end;
  copied(v);
  writeln(x:1, ' ', y:1, ' ', z:1, ' ', v[5]:1)
end;

begin
  rounds := 0;
  caller;
1: rounds := rounds + 1;
  if rounds < 5000 then through(again, 3);
  through(stop, 2);
  writeln('not reached');
99: writeln(rounds:1)
end.
