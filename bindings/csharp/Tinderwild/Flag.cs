#nullable enable

namespace Tinderwild
{
    /// <summary>A bool in a struct, where a real one would not be blittable.</summary>
    public readonly struct Flag
    {
        private readonly uint value;

        private Flag(bool isSet) => value = isSet ? 1u : 0u;

        public static implicit operator Flag(bool isSet) => new Flag(isSet);

        public static implicit operator bool(Flag flag) => flag.value != 0;

        public override string ToString() => (value != 0).ToString();
    }
}
