pos(total([7], 7)).
pos(total([1, 2], 3)).
pos(total([5, 1, 4], 10)).
pos(total([2, 8, 3, 6], 19)).
pos(total([9, 4, 1, 1, 7], 22)).
neg(total([7], 0)).
neg(total([1, 2], 1)).
neg(total([5, 1, 4], 6)).
neg(total([2, 8, 3, 6], 20)).
