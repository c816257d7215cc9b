import numpy as np
import pytest

from relprof.errors import InputError
from relprof.evaluate.folds import generator, k_fold, time_ordered


@pytest.mark.parametrize(("count", "likes", "folds"), [(23, 7, 5), (10, 10, 10), (40, 1, 10), (2, 1, 2)])
def test_folds_test_each_rating_once_and_share_the_likes(count, likes, folds):
    liked = np.arange(count) < likes
    splits = k_fold(liked, folds)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(count))
    for train, test in splits:
        assert list(train) == sorted(set(range(count)) - set(test))
    assert np.ptp([len(split.test) for split in splits]) <= 1
    assert np.ptp([liked[split.test].sum() for split in splits]) <= 1


def test_folds_follow_the_seed_and_the_reader():
    def first_fold(seed, reader):
        return list(k_fold(np.arange(50) % 3 == 0, 5, generator(seed, reader))[0].test)

    assert first_fold(1, "ann") == first_fold(1, "ann")
    assert first_fold(2, "ann") != first_fold(1, "ann") != first_fold(1, "bob")


def test_time_order_keeps_a_rating_on_each_side():
    assert [list(part) for part in time_ordered(10)] == [list(range(8)), [8, 9]]
    assert [list(part) for part in time_ordered(2, 0.99)] == [list(part) for part in time_ordered(2, 0.01)]


def test_too_few_ratings():
    with pytest.raises(InputError, match="3 ratings cannot make 5 folds"):
        k_fold([1, 0, 1], 5)
    with pytest.raises(InputError, match="cannot be split"):
        time_ordered(1)
